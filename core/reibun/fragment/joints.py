"""The places where one request may end and another start."""

from typing import NamedTuple

from reibun.fragment.known_phrases import NEW
from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.speech import Cue

_JOINING = int(Cue.JOIN | Cue.RETRACTION)
_CORRECTING = int(Cue.CORRECTION | Cue.WEAK_CORRECTION)
_MOST_SCANNED_WORDS = 60

# Votes, as shares of the project's typical one.
_LEAST_VOTE_BESIDE_BARE_CUT = 0.45
_SECOND_VOICE = 0.2


class Cut(NamedTuple):
    """One request ends at `first` and the next starts at `last`."""

    first: int
    last: int
    words: int = 0
    """The phrases in it that are more than punctuation."""
    retracts: bool = False
    corrects: bool = False


def closing_retraction(passage: Passage, whole: Verdict) -> int:
    """Where a final "never mind" starts, or 0. It is none in a known title, or in "so I don't forget it"."""
    first, last, _ = next(cue for cue in reversed(passage.cues) if cue[2] & Cue.RETRACTION)
    is_negated = any(roles & Cue.NEGATOR and 0 <= first - end <= 3 for _, end, roles in passage.cues)
    is_title = any(step.source != NEW and step.last == len(whole.passage.words) for step in whole.phrases())
    rest = passage.without(cue[:2] for cue in passage.cues if cue[0] >= last and cue[2] & Cue.HEDGE)
    is_final = not any(map(str.isalnum, rest.words[last:]))
    return first if first >= 2 and is_final and not is_negated and not is_title else 0


def possible_cuts(reader: Reader, passage: Passage, whole: Verdict) -> list[Cut]:
    # A correction that has replaced a phrase is explained.
    cuts = _joined_cuts(passage, not whole.withdrawn) if passage.roles & (_JOINING | _CORRECTING) else None
    return cuts or _bare_cuts(reader, passage, whole)


def _joined_cuts(passage: Passage, with_corrections: bool) -> list[Cut]:
    """Runs of joining or correcting phrases, such as ", and then" or ", no, sorry,"."""
    cuts: list[Cut] = []
    for first, last, roles in passage.cues:
        corrects = with_corrections and _is_correction(passage, last, roles)
        if corrects or roles & _JOINING:
            cut = cuts.pop() if cuts and cuts[-1].last == first else Cut(first, first)
            is_word = passage.words[first].isalnum()
            retracts = cut.retracts or bool(roles & Cue.RETRACTION)
            # In "sorry, and a taxi" the last word has the say.
            cuts.append(
                Cut(cut.first, last, cut.words + is_word, retracts, corrects if is_word else cut.corrects)
            )
    return [cut for cut in cuts if cut.first > 0 and cut.last < len(passage.words)]


def _is_correction(passage: Passage, last: int, roles: int) -> bool:
    """Unlike "sorry" and "I mean", "no" and "make it" may start a request, unless they are set off."""
    if not roles & _CORRECTING or last == len(passage.words):
        return False
    return bool(roles & Cue.CORRECTION and roles & Cue.HEDGE) or not passage.words[last].isalnum()


def _bare_cuts(reader: Reader, passage: Passage, whole: Verdict) -> list[Cut]:
    """Without a joining phrase, one cut is looked for where a second intent has a vote too."""
    typical = reader.model.vote.typical
    if not 4 <= len(passage.words) <= _MOST_SCANNED_WORDS or whole.best.second_vote < _SECOND_VOICE * typical:
        return []
    at, weaker_vote = reader.bare_cut(passage)
    return [Cut(at, at)] if weaker_vote >= _LEAST_VOTE_BESIDE_BARE_CUT * typical else []
