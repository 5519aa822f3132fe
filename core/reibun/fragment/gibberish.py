"""Input that is no language, and that a label for names or codes would yet take as a new phrase."""

import string

from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.lexicon import lexicon_for
from reibun.speech import Cue
from reibun.tokens import Words, is_unspaced

_ALL_NEW = 0.99
_LEAST_FREQUENCY = 1e-7
_LONGEST_ECHO = 3
_FILLER = int(Cue.FILLER)


def is_gibberish(reader: Reader, verdict: Verdict) -> bool:
    words, best = verdict.passage.words, verdict.best
    if best.new_phrases >= _ALL_NEW and _are_made_up(reader, words):
        return True
    if words[0] == words[-1] and _is_drone(verdict.passage.tokens.words):
        return True
    if verdict.passage.roles & _FILLER and best.unseen and verdict.passage.says_only(_FILLER):
        return True
    return not words[0].isalpha() and best.off_topic > 0 and _is_line_noise(words)


def _is_drone(words: Words) -> bool:
    """One character over and over, in a script where each is a token."""
    return len(words) > _LONGEST_ECHO and len(set(words)) == 1 and is_unspaced(words[0])


def _are_made_up(reader: Reader, words: Words) -> bool:
    """Whether no example has any of the words, and they mostly aren't words at all."""
    if reader.model.stand_ins.knows_any(words) or not all(map(str.isalpha, words)):
        return False
    frequency = lexicon_for(reader.model.finder.language).frequency
    return 2 * sum(frequency(word) < _LEAST_FREQUENCY for word in words) >= len(words)


def _is_line_noise(words: Words) -> bool:
    """Whether there are no letters, and more marks than the numbers have use for: "$3&#!"."""
    if any(map(str.isalpha, words)):
        return False
    marks = sum(word in string.punctuation for word in words) - (words[-1] in ".!?")
    return marks > max(sum(word[0].isdecimal() for word in words), 1)
