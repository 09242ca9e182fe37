"""Everything that exists only for speed. None of it can change an answer.

search.py narrows down which rows a query must look at, and knows nothing of classes. tally.py does
what knn.py does, for many queries and every k at once, and is tested against it.
"""
