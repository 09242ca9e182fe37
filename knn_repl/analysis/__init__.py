"""Explain, describe, evaluate, tune and predict: plain functions that need no conversation."""
