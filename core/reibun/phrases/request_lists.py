"""The lists that a request brings, and the labels that they are for."""

from collections.abc import Mapping
from typing import NamedTuple

from reibun.entities import EntityType
from reibun.phrases.index import Found
from reibun.phrases.labels import LabelTypes
from reibun.phrases.lists import Lists, PhraseList
from reibun.tokens import Tokens

_MOST_REACHES = 64


class _Reach(NamedTuple):
    """Which labels some lists are for. It doesn't depend on their phrases, so requests share it."""

    names: dict[str, list[str]]
    """By label."""
    entities: dict[str, set[str]]
    """By the name of a list: that name, and the types of the labels that it is for."""


class RequestLists:
    """Those of one request after another, for as long as the project's labels keep their types."""

    def __init__(self, types: LabelTypes, type_of: Mapping[str, str], language: str) -> None:
        self._types, self._type_of, self._language = types, type_of, language
        self._given: dict[str, EntityType] = {}
        self._lists = Lists({}, language)
        self._reach = _Reach({}, {})
        self._reaches: dict[tuple[tuple[str, bool], ...], _Reach] = {}

    def take(self, entities: Mapping[str, EntityType]) -> None:
        """The last request's lists are kept, since they are wanted several times while it is answered."""
        if self._given != entities:
            self._lists = Lists(entities, self._language)
            shape = tuple([(name, phrases.is_strict) for name, phrases in self._lists.by_name.items()])
            if len(self._reaches) > _MOST_REACHES:
                self._reaches = {}
            self._reach = self._reaches.setdefault(shape, _Reach({}, {}))
        self._given = dict(entities)  # Also where they are equal, as the same objects compare at once.

    def find(self, tokens: Tokens) -> list[Found]:
        found = self._lists.find(tokens)
        entities = self._reach.entities
        if found and not entities:
            entities.update({name: {name} for name in self._lists.by_name})
            for label, entity in self._type_of.items():
                for name in self.of_label(label):
                    entities[name].add(entity)
        return [(first, last, entity) for first, last, name in found for entity in entities[name]]

    def of_label(self, label: str) -> dict[str, PhraseList]:
        names, lists = self._reach.names.get(label), self._lists.by_name
        if names is None:
            names = self._reach.names[label] = self._types.lists_for(label, lists)
        return {name: lists[name] for name in names} if names else {}
