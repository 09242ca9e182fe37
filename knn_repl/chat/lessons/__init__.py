"""Moved to teaching/lessons/ and chat/lesson.py."""
