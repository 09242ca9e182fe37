"""Turn a file, typed text or a DataFrame into named columns: see datafile.DataFile."""
