"""Numbers, dates, times, durations, money, digit strings and spelled words, read from a phrase."""

from reibun.values.classes import WORD_CLASSES, word_class

__all__ = ["WORD_CLASSES", "word_class"]
