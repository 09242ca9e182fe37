"""From a file, a typed table or a built-in card to a Dataset.

reading/ turns the input into columns, and guesses.py says what they are good for. opening.py
matches a card and the user's options to them, selection.py picks the features and the rows that
vote, and dataset.py holds the result.
"""
