"""The phrase stage: from the runs of tokens that a method marked, to values and semantic features."""

from reibun.phrases.book import PhraseBook

__all__ = ["PhraseBook"]
