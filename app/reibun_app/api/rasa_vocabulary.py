"""The names that a Rasa bot knows, as far as its examples show them."""

import asyncio
import functools
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

from pydantic import JsonValue

from reibun.entities import EntityType
from reibun.examples import Example
from reibun.formats.rasa import UNTYPED_SYNONYMS
from reibun.results import Span
from reibun_app.service import Service
from reibun_app.serving.bases import Base
from reibun_app.serving.served import Served

_NO_TYPE = EntityType()


class Naming(NamedTuple):
    """What one example shows."""

    joined: tuple[str, ...]
    roles: frozenset[str]
    valued: frozenset[str]
    groups: tuple[str, ...]


_shared = functools.lru_cache(maxsize=4096)(Naming)


def naming_of(example: Example) -> Naming:
    spans = sorted(example.spans or (), key=lambda span: span.start)
    return _shared(
        example.intents if example.intents and len(example.intents) > 1 else (),
        frozenset(span.label for span in spans if span.entity not in (None, span.label)),
        frozenset(span.entity or span.label for span in spans if span.value is not None),
        tuple(map(str, dict.fromkeys(span.group for span in spans if span.group is not None))),
    )


class Vocabulary:
    """Of one revision."""

    def __init__(self, namings: Counter[Naming], entities: Mapping[str, EntityType]) -> None:
        self._entities = dict(entities)
        untyped = self._entities.get(UNTYPED_SYNONYMS, _NO_TYPE)
        self._synonyms = {phrase.casefold(): value for phrase, value in untyped.phrases()}
        self._valued = {name for naming in namings for name in naming.valued}
        self.roles = {label for naming in namings for label in naming.roles}
        """Labels that were given a type. One that only looks like a role, `from_city`, is an entity."""
        joined: Counter[tuple[str, ...]] = Counter()
        groups: defaultdict[int, Counter[str]] = defaultdict(Counter)
        for naming, count in namings.items():
            joined[naming.joined] += count
            for place, name in enumerate(naming.groups):
                groups[place][name] += count
        by_count = sorted(filter(None, joined), key=lambda names: (joined[names], names))
        self.joined_names = {frozenset(names): "+".join(names) for names in by_count}
        self._groups: list[str] = []
        for _, counts in sorted(groups.items()):
            unused = sorted(counts.keys() - set(self._groups))
            self._groups += [max(unused, key=counts.__getitem__)] if unused else []

    def value_of(self, span: Span) -> JsonValue:
        """A bot expects "Monday" as it was said, unless a list, a `kind` or the examples ask for a value."""
        entity = self._entities.get(span.entity, _NO_TYPE)
        is_listed = isinstance(span.value, str) and span.value in entity.values
        is_wanted = is_listed or entity.kind or not self._valued.isdisjoint((span.entity, span.label))
        if is_wanted and span.value not in (None, span.text):
            return span.value
        return self._synonyms.get(span.text.casefold(), span.text)

    def group_name(self, place: int) -> str:
        """What the examples mostly call an utterance's first group, its second, and so on."""
        return self._groups[place] if place < len(self._groups) else str(place + 1)


class _Follower:
    """Reads all examples once for a base, and after that only the edits."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.revision = -1
        self.vocabulary = Vocabulary(Counter(), {})
        self._edit_count: int | None = None
        self._namings: dict[str, Naming] = {}
        self._counts: Counter[Naming] = Counter()

    def catch_up(self, served: Served) -> None:
        examples = served.extractor.examples
        if self._edit_count is None:
            changed = list(examples)
        else:
            changed = [
                key for edit in served.edits[self._edit_count : served.edit_count] for key in edit.examples
            ]
        # An edit that comes meanwhile is read again at its own revision.
        for key in changed:
            if old := self._namings.pop(key, None):
                self._counts[old] -= 1
            if example := examples.get(key):
                self._namings[key] = new = naming_of(example)
                self._counts[new] += 1
        self.vocabulary = Vocabulary(+self._counts, served.extractor.entities)
        self._edit_count, self.revision = served.edit_count, served.revision


_followers: WeakKeyDictionary[Base, _Follower] = WeakKeyDictionary()


async def vocabulary_of(served: Served, service: Service) -> Vocabulary:
    follower = _followers.get(served.base) or _followers.setdefault(served.base, _Follower())
    async with follower.turn:
        if follower.revision < served.revision:
            await service.off_loop(lambda: follower.catch_up(served))
    return follower.vocabulary
