"""The only code that reads the keyboard or prints. Every console drives a Session."""
