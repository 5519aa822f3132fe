"""Two phrases in a row, of which only one is meant: "two, uh, three pizzas", "the green one"."""

from itertools import pairwise

from reibun.alignment import Mention
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.speech import Cue
from reibun.values.sightings import STRINGS


def drop_unmeant(reader: Reader, verdict: Verdict) -> None:
    mentions, words = verdict.mentions, verdict.passage.tokens.words
    pronouns = verdict.passage.finder.words[Cue.PRONOUN]
    for one, other in list(pairwise(mentions)):
        if one.label == other.label:
            if one.last < other.first and _is_second_try(reader, verdict, one, other):
                other.replaces = one
                verdict.withdrawn.append(one)
                mentions.remove(one)
        elif words[other.first] in pronouns and _stands_for_noun(verdict, one, other):
            mentions.remove(other)


def _is_second_try(reader: Reader, verdict: Verdict, one: Mention, other: Mention) -> bool:
    """Whether only a filler parts two values, and no "and" goes on to make a list of them."""
    passage = verdict.passage
    between = passage.tokens.words[one.last : other.first]
    cues, roles = passage.finder.find(between)
    if (
        not roles & Cue.FILLER
        or roles & Cue.LIST
        or sum(last - first for first, last, _ in cues) < len(between)
    ):
        return False
    kinds = reader.model.book.kinds_of(one.label)
    is_listed = any(
        later.label == one.label and 0 < later.first - other.last <= 2 for later in verdict.mentions
    )
    is_all_pause = all(own & Cue.FILLER or not between[first].isalnum() for first, _, own in cues)
    return is_all_pause and bool(kinds) and kinds[0] not in STRINGS and not is_listed


def _stands_for_noun(verdict: Verdict, one: Mention, other: Mention) -> bool:
    words, articles = verdict.passage.tokens.words, verdict.passage.finder.words[Cue.ARTICLE]
    return (
        one.last == other.first == other.last - 1
        and one.first > 0
        and words[one.first - 1] in articles
        and all(later.first != other.last for later in verdict.mentions)
    )
