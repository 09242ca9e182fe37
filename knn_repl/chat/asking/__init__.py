"""One query, from the first feature's prompt to the verdict or the estimate."""
