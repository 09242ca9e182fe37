"""From a file, or a built-in card, to a Dataset.

source.py opens the file, layout.py finds the table in it, cells.py and table.py read its
columns, guesses.py says what they are good for, and dataset.py picks the rows that vote.
"""
