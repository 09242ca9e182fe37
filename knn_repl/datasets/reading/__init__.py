"""Turn a file, typed text or a DataFrame into named columns. Start at datafile.py.

Every line is a row, the header, or passed over and reported. Cells are never moved to fit.
A column is decided by its own cells and the separator. A format is read or refused by its name.
"""
