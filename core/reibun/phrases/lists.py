"""Entity lists and patterns: where their phrases are in an utterance, and which values they stand for."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from reibun.entities import EntityType, compiled
from reibun.phrases.index import Entry, Found, PhraseIndex
from reibun.tokens import Tokens, Words, is_unspaced, words_of
from reibun.values.codes import Code, codes_in
from reibun.values.languages import language_for

_MOST_CODES = 300
"""Each is tried on each pattern, and a text of letters and digits alone has thousands."""
_HALF_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)} | {0x3000: ord(" ")}


class PhraseList:
    """One entity type. Its phrases go into `index`, which it shares with the other types."""

    def __init__(self, name: str, entity: EntityType, index: PhraseIndex, language: str) -> None:
        self.closed, self.kind, self.direction = entity.closed, entity.kind, entity.direction
        self.is_strict = bool(entity.closed or entity.kind)
        """Whether the type drops or converts phrases."""
        self.patterns = [compiled(pattern) for pattern in entity.patterns]
        self._name, self._index, self._language = name, index, language
        self._synonyms: dict[str, tuple[str, ...]] = {}
        self.set_values(entity.values)

    def __bool__(self) -> bool:
        return bool(self._synonyms)

    def set_values(self, values: Mapping[str, Iterable[str]]) -> None:
        self.remove_values(values.keys() & self._synonyms.keys())
        self._synonyms.update(zip(values, map(tuple, values.values()), strict=True))
        self._index.add(self._entries(values))

    def remove_values(self, values: Iterable[str]) -> None:
        known = [value for value in dict.fromkeys(values) if value in self._synonyms]
        for words, entry in self._entries(known):
            self._index.remove(words, entry)
        for value in known:
            del self._synonyms[value]

    def clear(self) -> None:
        self.remove_values(list(self._synonyms))

    def values_of(self, words: Words, text: str) -> list[str]:
        """The values that a phrase stands for: the one written just so, then namesakes, then the rest."""
        values = self._index.values_of(words, self._name)
        if len(values) < 2:
            return values
        return sorted(values, key=lambda value: (value != text, words_of(value) != words, value))

    def values_like(self, words: Words) -> list[str]:
        return self._index.values_like(words, self._name)

    def phrases_of(self, value: str) -> Collection[Words]:
        synonyms = self._synonyms.get(value)
        if synonyms:
            return set(map(words_of, (value, *synonyms))) - {()}
        return (words,) if synonyms is not None and (words := words_of(value)) else ()

    def as_pattern(self, words: Words, text: str) -> str | None:
        """A phrase as it is, if it fits a pattern, or else the code that it says, if that does."""
        if not self.patterns:
            return None
        if self._fits(_plain(text)):
            return text
        whole = (
            code for code in codes_in(words, language_for(self._language)) if code[:2] == (0, len(words))
        )
        return next(filter(None, map(self.spelling_of, whole)), None)

    def spelling_of(self, code: Code) -> str | None:
        return next(filter(self._fits, code.spellings), None)

    def find_patterns(self, tokens: Tokens) -> Iterator[tuple[int, int]]:
        """Matches that are whole words: not "A12" of "XA12" or of "A12B"."""
        text = _plain(tokens.text)
        for pattern in self.patterns:
            for match in pattern.finditer(text):
                first, last = tokens.between(*match.span())
                is_whole = first < last and match.start() <= tokens.starts[first]
                if is_whole and match.end() >= tokens.ends[last - 1] and _stands_apart(tokens, first, last):
                    yield first, last

    def _fits(self, text: str) -> bool:
        return any(pattern.fullmatch(text) for pattern in self.patterns)

    def _entries(self, values: Iterable[str]) -> Iterator[tuple[Words, Entry]]:
        for value in values:
            entry = self._name, value
            for words in self.phrases_of(value):
                yield words, entry


class Lists:
    """The entity types of a project or of a request."""

    def __init__(self, entities: Mapping[str, EntityType], language: str) -> None:
        self.index, self._language = PhraseIndex(language), language
        self.by_name = {
            name: PhraseList(name, entity, self.index, self._language) for name, entity in entities.items()
        }
        self._patterned = {name for name, entity in entities.items() if entity.patterns}

    def set_entity(self, name: str, entity: EntityType | None) -> None:
        if name in self.by_name:
            self.by_name.pop(name).clear()
            self._patterned.discard(name)
        if entity is not None:
            self.by_name[name] = PhraseList(name, entity, self.index, self._language)
            if entity.patterns:
                self._patterned.add(name)

    def find(self, tokens: Tokens) -> set[Found]:
        """The listed phrases, and the matches of patterns."""
        found = self.index.find(tokens.words)
        spoken = codes_in(tokens.words, language_for(self._language)) if self._patterned else ()
        codes = list(islice(spoken, _MOST_CODES))
        for name in self._patterned:
            phrases = self.by_name[name]
            found.update([(first, last, name) for first, last in phrases.find_patterns(tokens)])
            found.update([(code.first, code.last, name) for code in codes if phrases.spelling_of(code)])
        return found


def _plain(text: str) -> str:
    """Full-width letters and digits as the ASCII ones that patterns are written with, at the same offsets."""
    return text if text.isascii() else text.translate(_HALF_WIDTH)


def _stands_apart(tokens: Tokens, first: int, last: int) -> bool:
    def runs_on(edge: int) -> bool:
        touches = 0 < edge < len(tokens.words) and tokens.ends[edge - 1] == tokens.starts[edge]
        pair = tokens.words[edge - 1 : edge + 1]
        return touches and all(word.isalnum() and not is_unspaced(word) for word in pair)

    return not runs_on(first) and not runs_on(last)
