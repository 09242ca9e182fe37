"""The conversation: a line in, replies and the next question out. Start at conversation.py."""
