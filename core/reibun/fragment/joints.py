"""The places where one request may end and another start."""

from typing import NamedTuple

from reibun.fragment.known_phrases import NEW
from reibun.fragment.memory import POOL, SPOKEN
from reibun.fragment.passages import Passage
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.speech import CORRECTING, Cue
from reibun.tokens import is_unspaced

_JOINING = int(Cue.JOIN | Cue.RETRACTION)
_CUTTING = _JOINING | CORRECTING
_MOST_SCANNED_WORDS, _LONGEST_ECHO = 60, 7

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
    """Where a final "never mind" or "actually no, don't" starts, or 0. It is none in a known title."""
    first = _second_thought(passage)
    if not first and passage.roles & Cue.RETRACTION:
        ends_in_known = any(
            step.source != NEW and step.last == len(whole.passage.words) for step in whole.phrases()
        )
        first = 0 if ends_in_known and not whole.withdrawn else _never_mind(passage)
    return first if first >= 2 else 0


def _never_mind(passage: Passage) -> int:
    """It is no retraction in "so I don't forget it"."""
    first, last, _ = next(cue for cue in reversed(passage.cues) if cue[2] & Cue.RETRACTION)
    is_negated = any(roles & Cue.NEGATOR and 0 <= first - end <= 3 for _, end, roles in passage.cues)
    rest = passage.without(cue[:2] for cue in passage.cues if cue[0] >= last and cue[2] & Cue.HEDGE)
    return 0 if is_negated or any(map(str.isalnum, rest.words[last:])) else first


def _second_thought(passage: Passage) -> int:
    """A closing run of cues, in which a negator with nothing new to negate follows a correction."""
    start, found, negates = _before_echo(passage), 0, False
    for first, last, roles in reversed(passage.cues):
        if first >= start:
            continue
        if last != start:
            break
        found = first if negates and roles & CORRECTING else found
        start, negates = first, negates or bool(roles & (Cue.NEGATOR | Cue.RECONSIDERING))
    return found


def _before_echo(passage: Passage) -> int:
    """The end of the "don't" in "lock the gate, no, don't lock it", or else that of the passage."""
    words, pronouns = passage.words, passage.finder.words[Cue.PRONOUN]
    for first, last, roles in passage.cues:
        if roles & Cue.COMMANDING and 0 < len(words) - last <= _LONGEST_ECHO:
            rest = [
                word
                for word in passage.without(cue[:2] for cue in passage.cues if cue[0] >= last).words[last:]
                if word not in pronouns
            ]
            if set(rest) <= set(words[:first]):
                return last
    return len(words)


def possible_cuts(reader: Reader, passage: Passage, whole: Verdict) -> list[Cut]:
    if passage.roles & _CUTTING and (cuts := _joined_cuts(passage, not _is_repaired(reader, whole))):
        return [cut for cut in cuts if not passage.flags[cut.first] & SPOKEN]
    return _bare_cuts(reader, passage, whole)


def _is_repaired(reader: Reader, whole: Verdict) -> bool:
    """Whether a correction put another phrase in place, and not what starts a request: "no, unlock it"."""
    if not whole.withdrawn:
        return False
    words, articles = whole.passage.tokens.words, whole.passage.finder.words[Cue.ARTICLE]
    if any(
        each.replaces and each.replaces.words_among(words) == each.words_among(words)
        for each in whole.mentions
    ):
        return False
    openings = [words[mention.first] for mention in whole.mentions if mention.replaces]
    return not any(word not in articles and reader.starts_with(POOL, (word,)) for word in openings)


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
    # "I'd like to, I need a taxi" starts again, and is one request.
    dangling = passage.finder.words[Cue.DANGLING]
    return [
        cut
        for cut in cuts
        if cut.first > 0
        and cut.last < len(passage.words)
        and not (passage.words[cut.first - 1] in dangling and passage.words[cut.first : cut.last] == (",",))
    ]


def _is_correction(passage: Passage, last: int, roles: int) -> bool:
    """Unlike "sorry" and "I mean", "no" and "make it" may start a request, unless they are set off."""
    if not roles & CORRECTING or last == len(passage.words):
        return False
    is_sure = roles & Cue.CORRECTION and (roles & Cue.HEDGE or is_unspaced(passage.words[last - 1]))
    return bool(is_sure) or not passage.words[last].isalnum()


def _bare_cuts(reader: Reader, passage: Passage, whole: Verdict) -> list[Cut]:
    """Without a joining phrase, one cut is looked for where a second intent has a vote too."""
    typical = reader.model.vote.typical
    if not 4 <= len(passage.words) <= _MOST_SCANNED_WORDS or whole.best.second_vote < _SECOND_VOICE * typical:
        return []
    at, weaker_vote = reader.bare_cut(passage)
    return [Cut(at, at)] if weaker_vote >= _LEAST_VOTE_BESIDE_BARE_CUT * typical else []
