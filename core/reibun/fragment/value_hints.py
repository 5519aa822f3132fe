"""Tells the search where a value can be read, for the types whose examples are too few to show that."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from reibun.entities import EntityType, Kind
from reibun.fragment.bags import FEW_PHRASES, Phrases
from reibun.fragment.hints import Hint
from reibun.fragment.inventory import Inventory
from reibun.fragment.passages import Passage
from reibun.fragment.utterance import GIVEN
from reibun.phrases import PhraseBook
from reibun.tokens import Words, is_unspaced
from reibun.values.classes import NUMBER, ORDINAL, word_class
from reibun.values.kinds import TEMPORAL
from reibun.values.languages import language_for
from reibun.values.readers import read
from reibun.values.readings import ANY_TIME, Context
from reibun.values.sightings import STRINGS, Sighting, can_be_sighted, sightings_in

_FEW_SPANS = 100
_COST, _UNSPACED_COST = 9.0, 6.5
"""About that of a new phrase in a familiar shape, so that the examples' own ways of marking still win."""
_LONGEST_RUN, _IN_LONG_TEXT, _LONG_TEXT = 40, 8, 150
"""In tokens. A longer run of the words of values is a list or noise, and costly to search."""
_SHORTEST_STRING, _LONG_STRING = 3, 7


class _Taker(NamedTuple):
    label: int
    lengths: range
    """Those that its strings have. Long ones, such as phone numbers, vary more than the examples show."""


class ValueHints:
    def __init__(
        self,
        phrases: Phrases,
        entities: Mapping[str, EntityType],
        inventory: Inventory,
        book: PhraseBook,
        language: str,
    ) -> None:
        self._language = language
        self._takers: dict[Kind, list[_Taker]] = {}
        for kind, of_types in _labels_by_type(inventory, book).items():
            for number, labels in of_types.items():
                stored, entity = phrases.get(number, set()), entities.get(inventory.type_names[number])
                is_whole = len(of_types) == 1 or (entity and entity.kind) or not self._are_parts(stored, kind)
                spans = sum(count for (_, label), count in inventory.uses.items() if label in labels)
                is_sparse = len(stored) < FEW_PHRASES and spans < _FEW_SPANS
                if is_sparse and is_whole and not (entity and entity.closed):
                    lengths = self._lengths(stored, kind)
                    self._takers.setdefault(kind, []).extend(_Taker(label, lengths) for label in labels)
        self.kinds = tuple(self._takers)

    def of(self, passage: Passage, asked: Collection[int]) -> list[Hint]:
        hints, begun = [], set()
        words, longest = passage.words, _LONGEST_RUN if len(passage.written) <= _LONG_TEXT else _IN_LONG_TEXT
        for seen in sightings_in(words, self.kinds, language_for(self._language), longest):
            cost = _UNSPACED_COST if is_unspaced(words[seen.last - 1]) else _COST
            for label, lengths in self._takers[seen.kind]:
                # After a whole string, a few more digits may correct its end.
                if (label in begun and seen.length > 1) or self._is_news(
                    words, seen, lengths, is_asked=label in asked
                ):
                    hints.append(Hint(GIVEN, seen.first, seen.last, label, cost))
                    begun |= {label} if seen.kind in STRINGS else set()
        return hints

    def _is_news(self, words: Words, seen: Sighting, lengths: range, *, is_asked: bool) -> bool:
        """The search knows a single word by its class, but not the date in 15.6."""
        if seen.kind in STRINGS:
            return seen.length in lengths or (is_asked and seen.length >= _SHORTEST_STRING)
        return seen.last - seen.first > 1 or ("." in words[seen.first] and seen.kind in TEMPORAL)

    def _are_parts(self, stored: Collection[Words], kind: Kind) -> bool:
        """Whether a type has only months, say, or only hours. Another type then has the rest of the value."""
        classes = {word_class(word, self._language) for words in stored for word in words}
        return kind in ("date", "time") and len(classes - {0, ORDINAL} | {NUMBER}) <= 2

    def _lengths(self, stored: Collection[Words], kind: Kind) -> range:
        context = Context(language_for(self._language), ANY_TIME)
        readings = filter(None, (read(words, kind, context) for words in stored)) if kind in STRINGS else ()
        lengths = [len(str(reading.values[0])) for reading in readings]
        if kind == "spelled" or not lengths:
            return range(_SHORTEST_STRING, 100)
        slack = 3 if max(lengths) >= _LONG_STRING else 0
        return range(max(min(lengths) - slack, _SHORTEST_STRING), max(lengths) + slack + 1)


def _labels_by_type(inventory: Inventory, book: PhraseBook) -> dict[Kind, dict[int, list[int]]]:
    types: dict[Kind, dict[int, list[int]]] = {}
    for name, label in sorted(inventory.label_numbers.items()):
        for kind in filter(can_be_sighted, book.kinds_of(name)[:1]):
            types.setdefault(kind, {}).setdefault(int(inventory.labels["type"][label]), []).append(label)
    return types
