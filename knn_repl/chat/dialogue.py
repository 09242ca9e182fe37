"""What the conversation still calls."""

from knn_repl.chat.asking.dialogue import next_question, take_answer

__all__ = ["next_question", "take_answer"]
