"""Two phrases in a row, of which only one is meant: "two, uh, three pizzas", "the green one"."""

from itertools import pairwise

from reibun.alignment import Mention
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.speech import Cue, words_in
from reibun.values.languages import language_for
from reibun.values.readers import read
from reibun.values.readings import ANY_TIME, Context
from reibun.values.sightings import STRINGS

_PROP_WORD = "one"
_MADE_OF_PARTS = ("money", "duration", "date")


def drop_unmeant(reader: Reader, verdict: Verdict) -> None:
    mentions, words = verdict.mentions, verdict.passage.tokens.words
    if len(verdict.passage.words) == len(words) and _PROP_WORD not in words:
        return
    for one, other in list(pairwise(mentions)):
        if one.label == other.label:
            if one.last < other.first and _is_hesitation(verdict, one, other):
                _settle_values(reader, verdict, one, other)
        elif words[other.first] == _PROP_WORD and _stands_for_noun(verdict, one, other):
            mentions.remove(other)


def _is_hesitation(verdict: Verdict, one: Mention, other: Mention) -> bool:
    """Whether only a filler parts two phrases, and no third makes a list of them."""
    between = verdict.passage.tokens.words[one.last : other.first]
    fillers = words_in(verdict.passage.finder.find(between)[0], Cue.FILLER)
    if not 0 < sum(map(str.isalnum, between)) <= fillers:
        return False
    same = [each for each in verdict.mentions if each.label == one.label]
    return not any(0 <= each.first - other.last <= 2 or 0 <= one.first - each.last <= 2 for each in same)


def _settle_values(reader: Reader, verdict: Verdict, one: Mention, other: Mention) -> None:
    """The second goes on from the first ("two hours, uh, ten minutes"), or else takes its place."""
    kinds, words = reader.model.book.kinds_of(one.label), verdict.passage.tokens.words
    if not kinds or kinds[0] in STRINGS:
        return
    context = Context(language_for(reader.model.finder.language), ANY_TIME)
    first, second = one.words_among(words), other.words_among(words)
    is_whole, start = read(second, kinds[0], context), read(first, "number", context)
    is_round = start and isinstance(start.values[0], float | int) and start.values[0] % 100 == 0
    if (kinds[0] in _MADE_OF_PARTS or is_round or not is_whole) and read(first + second, kinds[0], context):
        other.meant = [at for each in (one, other) for at in each.meant or range(each.first, each.last)]
        other.first = one.first
    elif is_whole:
        other.replaces = one
        verdict.withdrawn.append(one)
    else:
        return
    verdict.mentions.remove(one)


def _stands_for_noun(verdict: Verdict, one: Mention, other: Mention) -> bool:
    words, articles = verdict.passage.tokens.words, verdict.passage.finder.words[Cue.ARTICLE]
    return (
        one.last == other.first == other.last - 1
        and one.first > 0
        and words[one.first - 1] in articles
        and all(later.first != other.last for later in verdict.mentions)
    )
