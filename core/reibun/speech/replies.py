"""Tells a plain yes, no or "pardon" by its words."""

import functools
import tomllib
from importlib.resources import files

from reibun.speech.cues import Cue, cue_finder_for
from reibun.tokens import Words, words_of

_MOST_WORDS = 12
_ASKING = "again"
"""The one sense that a question has: "right?" is no yes."""
_MARKS = frozenset(",.!?、。")


class Replies:
    def __init__(self, language: str) -> None:
        self._finder = cue_finder_for(language)
        table = tomllib.loads(files("reibun.speech").joinpath("replies.toml").read_text("utf-8"))
        self.senses = {
            words_of(phrase): sense for sense, own in table.get(language, {}).items() for phrase in own
        }
        self._last_words = frozenset(words[-1] for words in self.senses)

    def sense_of(self, words: Words) -> str | None:
        """The table's name for what all of the words say, but for padding."""
        if len(words) > _MOST_WORDS or self._last_words.isdisjoint(words):
            return None
        senses, rest = set(), words
        while rest:
            if length := self.opening(rest):
                senses.add(self.senses[rest[:length]])
            elif not (length := self._padding(rest)):
                return None
            rest = rest[length:]
        return senses.pop() if len(senses) == 1 and (words[-1] != "?" or _ASKING in senses) else None

    def opening(self, words: Words) -> int:
        """The length of the reply that some words start with, or 0."""
        lengths = range(min(len(words), _MOST_WORDS), 0, -1)
        return next((length for length in lengths if words[:length] in self.senses), 0)

    def _padding(self, words: Words) -> int:
        for first, last, roles in self._finder.find(words)[0][:1]:
            if first == 0 and roles & (Cue.FILLER | Cue.HEDGE) and not roles & (Cue.ASIDE | Cue.CORRECTION):
                return last
        return words[0] in _MARKS


replies_for = functools.cache(Replies)
