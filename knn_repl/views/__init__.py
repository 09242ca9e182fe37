"""Put replies into words (text.py) or JSON (jsonl.py)."""
