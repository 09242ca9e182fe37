"""Guided lessons. A lesson file is data: script.py reads it, and player.py plays it."""
