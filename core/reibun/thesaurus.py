"""A tree of categories with words at any node, and the distance between words that it gives."""

import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

from reibun.bulk import in_bulk
from reibun.errors import Fault, InvalidDataError
from reibun.limits import MAX_NAME_LENGTH, MAX_PHRASE_LENGTH, MAX_THESAURUS_DEPTH
from reibun.tokens import Words, words_of

CategoryPath = tuple[str, ...]
Row = tuple[CategoryPath, str | None]

MAX_DISTANCE = 6.0
"""Between words that share no category. To know that they are unrelated is worse than not to know."""

_HALFWAY_HEIGHT = 3
_NODE_KEYS = {"name", "words", "children"}
_TOO_DEEP = f"A thesaurus may have {MAX_THESAURUS_DEPTH} layers of categories. Flatten this branch."


def distance_at(height: int) -> float:
    """The distance between words whose lowest common category has this many layers, itself included.

    It doesn't depend on the depth of the whole tree, so an edit to one branch leaves the others alone.
    """
    return MAX_DISTANCE * height / (height + _HALFWAY_HEIGHT)


class Thesaurus:
    """An immutable tree of categories. A word may sit in several, and may be several tokens long."""

    @in_bulk()
    def __init__(self, rows: Iterable[Row] = ()) -> None:
        self._spellings: dict[CategoryPath, dict[Words, str]] = {}
        self._children: dict[CategoryPath, list[CategoryPath]] = {(): []}
        self._heights: dict[CategoryPath, int] = {}
        self._homes: dict[Words, list[CategoryPath]] = {}
        self._sorted_words: dict[CategoryPath, list[Words]] = {}
        self._read(rows)
        self._prefixes = {word[:length] for word in self._homes for length in range(1, len(word))}

    @classmethod
    def from_rows(cls, rows: Iterable[Row]) -> Self:
        """From pairs of a category's path and a word. A row whose word is None is an empty category."""
        return cls(rows)

    @classmethod
    def from_tree(cls, tree: object) -> Self:
        """From a list of `{"name", "words", "children"}`, one such node, or `{name: words or children}`."""
        return cls(_rows_of(tree, ()))

    def rows(self) -> Iterator[Row]:
        """Each word with its category, and each empty category, in the order of the tree."""
        for path in self._under(()):
            yield from ((path, word) for word in self._spellings[path].values())
            if not self._spellings[path] and not self._children[path]:
                yield path, None

    def to_tree(self) -> list[dict[str, Any]]:
        return [self._node(path) for path in self._children[()]]

    def __contains__(self, word: Words) -> bool:
        return word in self._homes

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Thesaurus) and set(self.rows()) == set(other.rows())

    @property
    def word_count(self) -> int:
        return len(self._homes)

    def find(self, words: Words) -> list[tuple[int, int]]:
        """The ranges of tokens, last exclusive, that are words of the thesaurus: leftmost, then longest."""
        found = []
        first = 0
        while first < len(words):
            longest = 0
            for last in range(first + 1, len(words) + 1):
                run = words[first:last]
                if run in self._homes:
                    longest = last
                if run not in self._prefixes:
                    break
            if longest:
                found.append((first, longest))
            first = longest or first + 1
        return found

    def categories(self, word: Words) -> dict[CategoryPath, float]:
        """Every category above a word, with the distance to the words that it first meets there."""
        return {
            home[:depth]: distance_at(self._heights[home[:depth]])
            for home in self._homes.get(word, ())
            for depth in range(1, len(home) + 1)
        }

    def distance(self, a: Words, b: Words) -> float | None:
        """From 0 to `MAX_DISTANCE`, by the lowest category that holds both. None unless both are known."""
        if a not in self._homes or b not in self._homes:
            return None
        if a == b:
            return 0.0
        above = self.categories(a)
        return min((above[path] for path in self.categories(b) if path in above), default=MAX_DISTANCE)

    def kin(self, word: Words) -> Iterator[tuple[Words, float]]:
        """The other words, nearest first, in an order that depends on the content alone."""
        if word not in self._homes:
            return
        seen = {word}
        nearest_first = sorted((distance, path) for path, distance in self.categories(word).items())
        for distance, path in [*nearest_first, (MAX_DISTANCE, ())]:
            for other in self._words_under(path):
                if other not in seen:
                    seen.add(other)
                    yield other, distance

    def _read(self, rows: Iterable[Row]) -> None:
        faults: dict[Fault, None] = {}
        paths: dict[CategoryPath, CategoryPath] = {}
        for given, word in rows:
            try:
                if given not in paths:
                    paths[given] = self._add_category(given)
                if word is not None:
                    self._add_word(paths[given], word)
            except ValueError as error:
                faults[_fault(given, str(error))] = None
        if faults:
            raise InvalidDataError(faults)

    def _add_category(self, given: CategoryPath) -> CategoryPath:
        if not given:
            raise ValueError("A word has no category. Put it in one.")
        if len(given) > MAX_THESAURUS_DEPTH:
            raise ValueError(_TOO_DEEP)
        path = tuple(
            unicodedata.normalize("NFC", _checked(name, "category's name", MAX_NAME_LENGTH)) for name in given
        )
        for depth in range(1, len(path) + 1):
            above = path[:depth]
            if above not in self._children:
                self._children[above], self._spellings[above] = [], {}
                self._children[above[:-1]].append(above)
            self._heights[above] = max(self._heights.get(above, 0), len(path) - depth + 1)
        return path

    def _add_word(self, path: CategoryPath, given: str) -> None:
        spelling = _checked(given, "word", MAX_PHRASE_LENGTH)
        word = words_of(spelling)
        if not word:
            raise ValueError(f"The word {spelling!r} has no visible character. Remove it.")
        if word not in self._spellings[path]:
            self._spellings[path][word] = spelling
            self._homes.setdefault(word, []).append(path)

    def _under(self, path: CategoryPath) -> Iterator[CategoryPath]:
        for child in self._children[path]:
            yield child
            yield from self._under(child)

    def _words_under(self, path: CategoryPath) -> list[Words]:
        if path not in self._sorted_words:
            paths = itertools.chain([path], self._under(path))
            words = {word for each in paths for word in self._spellings.get(each, ())}
            self._sorted_words[path] = sorted(words)
        return self._sorted_words[path]

    def _node(self, path: CategoryPath) -> dict[str, Any]:
        children = [self._node(child) for child in self._children[path]]
        return {"name": path[-1], "words": list(self._spellings[path].values()), "children": children}


def _checked(text: str, what: str, limit: int) -> str:
    text = text.strip()
    if not text:
        raise ValueError(f"A {what} is empty. Fill it in or remove it.")
    if len(text) > limit:
        raise ValueError(f"A {what} may have {limit} characters, and {text[:20]!r}... has {len(text):,}.")
    if not text.isprintable() and any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise ValueError(f"The {what} {text!r} holds NUL or half of a surrogate pair. Remove it.")
    return text


def _fault(path: CategoryPath, message: str) -> Fault:
    where = " > ".join(name[:40] for name in path)
    return Fault(f"In the thesaurus, under {where!r}: {message}" if path else f"In the thesaurus: {message}")


def _rows_of(content: object, path: CategoryPath) -> Iterator[Row]:
    """The rows of what a category holds: a word, a node, categories by name, or a list of any of them."""
    if len(path) > MAX_THESAURUS_DEPTH:
        raise InvalidDataError([_fault(path, _TOO_DEEP)])
    if path:
        yield path, None
    for item in content if isinstance(content, list | tuple) else [content]:
        if isinstance(item, str):
            yield path, item
        elif isinstance(item, Mapping):
            for name, held in _categories_in(item, path):
                yield from _rows_of([] if held is None else held, (*path, str(name)))
        else:
            message = f"{item!r:.40} is neither a word nor a category. Write words in quotes, in one list."
            raise InvalidDataError([_fault(path, message)])


def _categories_in(item: Mapping[Any, Any], path: CategoryPath) -> Iterable[tuple[object, object]]:
    # In the shorthand, "name" may well be a category, but then it holds a list or a mapping.
    is_named = isinstance(item.get("name"), str | int)
    if not is_named and not ({"words", "children"} & set(item) and set(item) <= _NODE_KEYS):
        return item.items()
    if not is_named:
        raise InvalidDataError([_fault(path, "A category has no `name`. Give it one.")])
    if others := sorted(map(str, set(item) - _NODE_KEYS)):
        message = f"A category has `name`, `words` and `children`, but no {others[0]!r}. Rename or remove it."
        raise InvalidDataError([_fault((*path, str(item["name"])), message)])
    return [(item["name"], item.get(key)) for key in ("words", "children")]
