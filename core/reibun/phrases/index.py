"""The phrases of any number of lists in one index, so that a look-up takes as long for many as for one."""

from collections.abc import Iterable

from reibun.spelling import SHORTEST_JOINED, Spellings, joined
from reibun.tokens import Words, is_unspaced

Found = tuple[int, int, str]
"""A range of tokens, last exclusive, and an entity type."""

Entry = tuple[str, str]
"""The name of a list, and one of its values."""

_Table = dict[str, Entry | list[Entry]]
"""Nearly all phrases have one entry, and there may be millions: only the others get a list."""

_HEAD = 3


class PhraseIndex:
    def __init__(self, language: str) -> None:
        self.spellings = Spellings(language)
        self._phrases: _Table = {}
        """By their words, with a space between."""
        self._joined: _Table = {}
        """Those of several words, without their spaces."""
        # These two only spare look-ups that would fail, so they may say too much after a removal.
        self._lengths: dict[str, int] = {}
        """For a word, a bit for each length of phrase that it starts."""
        self._heads: set[str] = set()
        """How phrases start without their spaces."""

    def add(self, listed: Iterable[tuple[Words, Entry]]) -> None:
        phrases, wholes, lengths, heads = self._phrases, self._joined, self._lengths, self._heads
        all_words: list[str] = []
        for words, entry in listed:
            key = " ".join(words)
            phrases[key] = _with(phrases[key], entry) if key in phrases else entry
            if whole := _unspaced_form(words):
                if whole[:_HEAD] not in heads:
                    heads.update((whole[:1], whole[:2], whole[:_HEAD]))
                if len(words) > 1:
                    wholes[whole] = _with(wholes[whole], entry) if whole in wholes else entry
            lengths[words[0]] = lengths.get(words[0], 0) | 1 << (len(words) - 1)
            all_words += words
        self.spellings.add_all(all_words)

    def remove(self, words: Words, entry: Entry) -> None:
        _unfile(self._phrases, " ".join(words), entry)
        if len(words) > 1 and (whole := _unspaced_form(words)):
            _unfile(self._joined, whole, entry)
        for word in words:
            self.spellings.remove(word)
            if word not in self.spellings:
                self._lengths.pop(word, None)

    def values_of(self, words: Words, name: str) -> list[str]:
        """The values that a phrase stands for in one list."""
        return _values(self._phrases, " ".join(words), name)

    def values_like(self, words: Words, name: str) -> list[str]:
        """The values of a phrase that is listed but for a safe misspelling, a split or a join."""
        for form in (words, *self.spellings.respellings(words)):
            values = self.values_of(form, name)
            if not values and (whole := joined(form)):
                values = _values(self._phrases, whole, name) or _values(self._joined, whole, name)
            if values:
                return sorted(values)
        return []

    def find(self, words: Words) -> set[Found]:
        """Every phrase, those inside others too, as it is written, safely misspelt or with other spaces."""
        found: set[Found] = set()
        if self._phrases:
            self._find_written(words, found)
            for form in self.spellings.respellings(words)[:1]:
                self._find_written(form, found)
            self._find_joined(words, found)
        return found

    def _find_written(self, words: Words, found: set[Found]) -> None:
        for first, lengths in enumerate(map(self._lengths.get, words)):
            last = first
            while lengths and last < len(words):
                last += 1
                if lengths & 1 and (entries := self._phrases.get(" ".join(words[first:last]))):
                    _note(entries, first, last, found)
                lengths >>= 1

    def _find_joined(self, words: Words, found: set[Found]) -> None:
        """A recogniser is taken to make up to three tokens of one word."""
        heads, phrases, wholes = self._heads, self._phrases, self._joined
        for first, word in enumerate(words):
            if word[:_HEAD] in heads and word.isalpha():
                whole, last = "", first
                for part in words[first : first + 3]:
                    last += 1
                    if not part.isalpha():
                        whole = joined((word, part), shortest=1) or ""
                        if not whole:
                            break
                    elif len(whole := whole + part) >= SHORTEST_JOINED:
                        if whole in wholes:
                            _note(wholes[whole], first, last, found)
                        if whole in phrases:
                            _note(phrases[whole], first, last, found)


def _unspaced_form(words: Words) -> str | None:
    return joined(words) if words[0].isascii() or not is_unspaced(words[0]) else None


def _note(entries: Entry | list[Entry], first: int, last: int, found: set[Found]) -> None:
    if isinstance(entries, tuple):
        found.add((first, last, entries[0]))
    else:
        found.update([(first, last, name) for name, _ in entries])


def _values(table: _Table, key: str, name: str) -> list[str]:
    entries = table.get(key)
    if isinstance(entries, tuple):
        return [entries[1]] if entries[0] == name else []
    return [value for other, value in entries if other == name] if entries else []


def _with(entries: Entry | list[Entry], entry: Entry) -> list[Entry]:
    entries = entries if isinstance(entries, list) else [entries]
    entries.append(entry)
    return entries


def _unfile(table: _Table, key: str, entry: Entry) -> None:
    entries = table[key]
    if isinstance(entries, list) and len(entries) > 1:
        entries.remove(entry)
    else:
        del table[key]
