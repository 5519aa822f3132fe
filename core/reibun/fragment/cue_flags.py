"""What cues make of the words at and around them: no phrase, negated, muted, or bound into one value."""

from reibun.fragment.bonds import spoken_bonds
from reibun.fragment.memory import BOUND, CAPITAL, CASE_BITS, MUTED, NEGATED, NO_PHRASE, REVERSED, SPOKEN
from reibun.lexicon import lexicon_for
from reibun.speech import CORRECTING, Cue, CueFinder, Cues
from reibun.tokens import Words, is_unspaced
from reibun.values.classes import NUMBER, word_classes

NEGATES_REQUEST = int(Cue.NEGATOR | Cue.LATE_NEGATOR)
_ENDS_NEGATION = int(Cue.JOIN | Cue.CONTRAST)
_IDIOM, _LIST, _NUMBER_LINK = int(Cue.IDIOM), int(Cue.LIST), int(Cue.NUMBER_LINK)
_NO_PHRASE = int(Cue.ASIDE | Cue.PREFERENCE | Cue.EXCLUSION | Cue.LATE_EXCLUSION)
FLAGGING = _LIST | _NUMBER_LINK | NEGATES_REQUEST | _IDIOM | _NO_PHRASE

_HEAD_FREQUENCY = 2e-3
_NEGATION_REACH, _LATE_NEGATION_REACH = 4, 6


def with_cue_flags(written: list[int], words: Words, cues: Cues, finder: CueFinder) -> list[int]:
    flags = written.copy()
    for index, (first, last, roles) in enumerate(cues):
        own = MUTED if roles & _IDIOM else 0
        if _is_no_phrase(words, cues, index, finder) and not is_title(words, written, first, last):
            own |= NO_PHRASE
        for at in range(first, last) if own else ():
            flags[at] |= own
        for at in _negated_by(cues, index, len(words)) if roles & NEGATES_REQUEST else ():
            flags[at] |= NEGATED | REVERSED * (at == last and head_after(words, last, finder) == last)
        if roles & Cue.NEGATOR and (verb := unsuiting_verb(words, first, last, finder)) is not None:
            flags[verb] |= NEGATED | REVERSED
        for at in spoken_bonds(words, first, finder.language) if roles & _NUMBER_LINK else ():
            flags[at] |= BOUND | SPOKEN
    return flags


def is_title(words: Words, flags: list[int], first: int, last: int) -> bool:
    """Whether a range is one word with a capital in mid-clause, as in "play Hello"."""
    return 0 < first == last - 1 and flags[first] & CASE_BITS == CAPITAL and words[first - 1].isalnum()


def head_after(words: Words, position: int, finder: CueFinder) -> int | None:
    """The word that a negator bears on, past any "want to" or article, unless it says little."""
    for at, word in enumerate(words[position:], position):
        if word not in finder.words[Cue.WISH] and word not in finder.words[Cue.ARTICLE]:
            is_telling = lexicon_for(finder.language).frequency(word) < _HEAD_FREQUENCY
            return at if word.isalpha() and (is_telling or at == len(words) - 1) else None
    return None


def unsuiting_verb(words: Words, first: int, last: int, finder: CueFinder) -> int | None:
    """The "passt" of "passt mir nicht", before a negator that ends its clause."""
    if "".join(words[last : last + 1]).isalnum():
        return None
    classes = word_classes(finder.language)
    for at in reversed(range(max(first - _NEGATION_REACH, 0), first)):
        if words[at] in finder.words[Cue.SUITING]:
            return at
        if not words[at].isalpha() or words[at] in classes:  # "Freitag geht, aber Montag nicht"
            break
    return None


def _is_no_phrase(words: Words, cues: Cues, index: int, finder: CueFinder) -> bool:
    """ "No" and "don't" are often part of a name, but not after a pause. A lone "not" or "or" rarely is.

    "And" often is, but not in "Saturday and Sunday".
    """
    first, last, roles = cues[index]
    if roles & Cue.NEGATOR:
        _, end, before = cues[index - 1]
        follows_pause = end == first and (before & CORRECTING or words[first - 1] == ",")
        if follows_pause or not finder.words[Cue.SUITING].isdisjoint(words[last : last + 1]):
            return True
    if roles & _NO_PHRASE or (roles & Cue.NEGATOR and last - first == 1):
        return not roles & Cue.WEAK_CORRECTION
    if not roles & _LIST:
        return False
    if not roles & Cue.JOIN:
        return not is_unspaced(words[first])
    classes = word_classes(finder.language)
    before = classes.get(words[first - 1], NUMBER) if first and last < len(words) else NUMBER
    return before != NUMBER and before == classes.get(words[last])


def _negated_by(cues: Cues, index: int, length: int) -> range:
    first, last, roles = cues[index]
    near = [cue for cue in cues[max(index - 4, 0) : index + 4] if cue[2] & _ENDS_NEGATION]
    if roles & Cue.NEGATOR:
        return range(last, min(last + _NEGATION_REACH, length, *(cue[0] for cue in near if cue[0] >= last)))
    return range(max(first - _LATE_NEGATION_REACH, 0, *(cue[1] for cue in near if cue[1] <= first)), first)
