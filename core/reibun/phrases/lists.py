"""Entity lists and patterns: where their phrases are in an utterance, and which values they stand for."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

from reibun.entities import EntityType, compiled
from reibun.phrases.tally import tally
from reibun.spelling import Spellings, joined
from reibun.tokens import Tokens, Words, is_unspaced, words_of

Found = tuple[int, int, str]
"""A range of tokens, last exclusive, and an entity type."""

_LONGEST_SPLIT = 3
"""The most tokens that a recogniser is taken to make of one word."""
_HEAD = 3

_HALF_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)} | {0x3000: ord(" ")}

_Key = TypeVar("_Key", str, Words)


class PhraseList:
    """One entity type. Its words go into `spellings`, which it shares with the other types."""

    def __init__(self, entity: EntityType, spellings: Spellings) -> None:
        self.closed, self.kind, self.direction = entity.closed, entity.kind, entity.direction
        self.patterns = [compiled(pattern) for pattern in entity.patterns]
        self._spellings = spellings
        self._synonyms: dict[str, tuple[str, ...]] = {}
        # Tuples of values, since nearly all phrases have one and a list may have millions of phrases.
        self._values: dict[Words, tuple[str, ...]] = {}
        self._joined: dict[str, tuple[str, ...]] = {}
        self._first_words: dict[str, int] = {}
        self._lengths: dict[int, int] = {}
        # How phrases start without their spaces. It only spares look-ups, so it needn't shrink.
        self._heads: set[str] = set()
        self.set_values(entity.values)

    def __bool__(self) -> bool:
        return bool(self._synonyms)

    def set_values(self, values: Mapping[str, Iterable[str]]) -> None:
        for value, synonyms in values.items():
            self._forget(value)
            self._synonyms[value] = tuple(synonyms)
            self._index(value, 1)

    def remove_values(self, values: Iterable[str]) -> None:
        for value in values:
            self._forget(value)

    def clear(self) -> None:
        self.remove_values(list(self._synonyms))

    def values_of(self, words: Words, text: str) -> list[str]:
        """The values that a phrase stands for: the one written just so, then namesakes, then the rest."""
        values = self._values.get(words, ())
        if len(values) < 2:
            return list(values)
        return sorted(values, key=lambda value: (value != text, words_of(value) != words, value))

    def values_like(self, words: Words) -> list[str]:
        """The values of a phrase that is listed but for a safe misspelling, a split or a join."""
        for form in (words, *self._spellings.respellings(words)):
            whole = joined(form) or ""
            if values := self._values.get(form) or self._values.get((whole,)) or self._joined.get(whole):
                return sorted(values)
        return []

    def phrases_of(self, value: str) -> set[Words]:
        listed = (value, *self._synonyms[value]) if value in self._synonyms else ()
        return set(map(words_of, listed)) - {()}

    def fits_pattern(self, text: str) -> bool:
        return any(pattern.fullmatch(_plain(text)) for pattern in self.patterns)

    def find(self, words: Words) -> Iterator[tuple[int, int]]:
        for first, word in enumerate(words):
            if word in self._first_words:
                for length in self._lengths:
                    if first + length <= len(words) and words[first : first + length] in self._values:
                        yield first, first + length

    def find_joined(self, words: Words) -> Iterator[tuple[int, int]]:
        """Short runs of tokens that are listed with other spaces."""
        for first, word in enumerate(words):
            if word[:_HEAD] in self._heads and word.isalpha():
                for last in range(first + 1, min(first + _LONGEST_SPLIT, len(words)) + 1):
                    whole = words[last - 1].isalpha() and joined(words[first:last])
                    if whole and (whole in self._joined or (whole,) in self._values):
                        yield first, last

    def find_patterns(self, tokens: Tokens) -> Iterator[tuple[int, int]]:
        """Matches that are whole words: not "A12" of "XA12" or of "A12B"."""
        text = _plain(tokens.text)
        for pattern in self.patterns:
            for match in pattern.finditer(text):
                first, last = tokens.between(*match.span())
                is_whole = first < last and match.start() <= tokens.starts[first]
                if is_whole and match.end() >= tokens.ends[last - 1] and _stands_apart(tokens, first, last):
                    yield first, last

    def _forget(self, value: str) -> None:
        if value in self._synonyms:
            self._index(value, -1)
            del self._synonyms[value]

    def _index(self, value: str, change: int) -> None:
        count_word = self._spellings.add if change > 0 else self._spellings.remove
        for words in self.phrases_of(value):
            _file(self._values, words, value, change)
            if not is_unspaced(words[0]) and (whole := joined(words)):
                if whole[:_HEAD] not in self._heads:
                    self._heads.update(whole[: length + 1] for length in range(_HEAD))
                if len(words) > 1:
                    _file(self._joined, whole, value, change)
            tally(self._first_words, words[0], change)
            tally(self._lengths, len(words), change)
            for word in words:
                count_word(word)


class Lists:
    """The entity types of a project or of a request."""

    def __init__(self, entities: Mapping[str, EntityType], language: str) -> None:
        self._spellings = Spellings(language)
        self.by_name = {name: PhraseList(entity, self._spellings) for name, entity in entities.items()}

    def set_entity(self, name: str, entity: EntityType | None) -> None:
        if name in self.by_name:
            self.by_name.pop(name).clear()
        if entity is not None:
            self.by_name[name] = PhraseList(entity, self._spellings)

    def find(self, tokens: Tokens) -> set[Found]:
        """Every listed phrase, those inside others too, as it is written or safely misspelt."""
        if not self.by_name:
            return set()
        forms = [tokens.words, *self._spellings.respellings(tokens.words)[:1]]
        return {
            (first, last, name)
            for name, phrases in self.by_name.items()
            for ranges in (*map(phrases.find, forms), phrases.find_joined(tokens.words))
            for first, last in ranges
        }

    def find_patterns(self, tokens: Tokens) -> set[Found]:
        return {
            (first, last, name)
            for name, phrases in self.by_name.items()
            if phrases.patterns
            for first, last in phrases.find_patterns(tokens)
        }


def _file(index: dict[_Key, tuple[str, ...]], key: _Key, value: str, change: int) -> None:
    values: tuple[str, ...] = index.get(key, ())
    if change > 0:
        index[key] = (*values, value)
    elif len(values) > 1:
        at = values.index(value)
        index[key] = values[:at] + values[at + 1 :]
    else:
        del index[key]


def _plain(text: str) -> str:
    """Full-width letters and digits as the ASCII ones that patterns are written with, at the same offsets."""
    return text if text.isascii() else text.translate(_HALF_WIDTH)


def _stands_apart(tokens: Tokens, first: int, last: int) -> bool:
    def runs_on(edge: int) -> bool:
        touches = 0 < edge < len(tokens.words) and tokens.ends[edge - 1] == tokens.starts[edge]
        pair = tokens.words[edge - 1 : edge + 1]
        return touches and all(word.isalnum() and not is_unspaced(word) for word in pair)

    return not runs_on(first) and not runs_on(last)
