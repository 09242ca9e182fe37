"""Lessons, practice questions, homework, saved progress and the glossary."""
