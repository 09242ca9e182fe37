"""Everything that exists only for speed. None of it can change an answer.

search.py narrows down which rows a query must look at, and knows nothing of classes. It turns the
rows into points (points.py) and asks an index (index.py): tree.py, products.py or gaps.py.
copies.py and lookalikes.py save work on tables that are full of ties. tally.py does what knn.py
does, for many queries and every k at once, and is tested against it. jobs.py and threads.py share
the work among the processor's cores.
"""
