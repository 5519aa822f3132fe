"""Which entity type a label has."""

import functools
from collections.abc import Mapping

import regex

from reibun.phrases.lists import PhraseList
from reibun.phrases.tally import tally_under

_NAME_PART = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+|\d+")
_ROLE_WORD = regex.compile(
    r"from(?:loc)?|to(?:loc)?|via|origin|dest(?:ination)?|source|target|depart(?:ure)?|arriv(?:al|e)|return"
    r"|start|end|old|new|pickup|dropoff|\d+"
)
_COUNTERPARTS = {
    "destination": "origin",
    "dest": "origin",
    "to": "from",
    "target": "source",
    "end": "start",
    "dropoff": "pickup",
}
"""Names that are nothing but a role share a type with their opposite."""


@functools.lru_cache(maxsize=4096)
def name_parts(name: str) -> tuple[str, ...]:
    """The words of a name such as `toloc.city_name` or `fromCity`."""
    return tuple(part.casefold() for part in _NAME_PART.findall(name))


def without_role(name: str) -> str:
    """What names such as `from_city`, `toCity` and `trip.city` share."""
    ending = name.rpartition(".")[2]
    return "_".join(_core(name_parts(ending))) or _COUNTERPARTS.get(ending.casefold(), ending or name)


def _core(parts: tuple[str, ...]) -> list[str]:
    """The words of a name that say what it is, and not which role it plays."""
    return [part for part in parts if not _ROLE_WORD.fullmatch(part)]


class LabelTypes:
    """The types that examples give a label, or else the list that its name points to."""

    def __init__(self, lists: Mapping[str, PhraseList]) -> None:
        """`lists` are the project's, which it keeps up to date."""
        self._lists = lists
        self._given: dict[str, dict[str, int]] = {}

    def count(self, label: str, entity: str, change: int) -> None:
        tally_under(self._given, label, entity, change)

    def types_of(self, label: str) -> list[str]:
        """The label's types, the most usual first."""
        return self._types_among(label, self._lists)

    def lists_for(self, label: str, lists: Mapping[str, PhraseList]) -> list[str]:
        """Which of the project's lists, or of a request's, are named for a label or for one of its types."""
        types = self._types_among(label, {**self._lists, **lists})
        return [name for name in (label, *types, self.types_of(label)[0]) if name in lists]

    def _types_among(self, label: str, lists: Mapping[str, PhraseList]) -> list[str]:
        if given := self._given.get(label):
            return sorted(given, key=lambda entity: (-given[entity], entity))
        if label in lists:
            return [label]
        named = [name for name, phrases in lists.items() if _is_role_of(label, name, phrases)]
        return [max(named, key=lambda name: (len(name), name), default=label)]


def _is_role_of(label: str, name: str, phrases: PhraseList) -> bool:
    """Whether `label` is the list's name with a role, as `from_city`, `city_2` and `home_city` are.

    A wrong guess must cost nothing, so a type that drops or converts phrases wants a known word for a role:
    a `shoe_size` need not be one of a closed list of sizes.
    """
    parts, wanted = name_parts(label), name_parts(name)
    if not wanted:
        return False
    if parts[-len(wanted) :] == wanted:
        if not phrases.is_strict:
            return True
        role = parts[: -len(wanted)]
    elif parts[: len(wanted)] == wanted:
        role = parts[len(wanted) :]
    else:
        return False
    return not _core(role)
