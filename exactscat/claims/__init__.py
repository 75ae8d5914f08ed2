"""Verdicts on the statements of the paper."""
