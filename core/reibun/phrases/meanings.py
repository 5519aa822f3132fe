"""What a phrase means under a label: its entity type, its value and its other features."""

import functools
import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import MAXYEAR, MINYEAR, datetime
from zoneinfo import ZoneInfo

from pydantic import JsonValue

from reibun.alignment import Mention
from reibun.distance import WordDistance
from reibun.entities import Kind
from reibun.phrases.labels import name_parts
from reibun.phrases.lists import PhraseList
from reibun.phrases.senses import OWN, PLAIN, Sense, decoded
from reibun.phrases.stored import StoredPhrases
from reibun.requests import Request
from reibun.tokens import Words
from reibun.values.conventions import Convention, Resolved, Sample, infer
from reibun.values.forms import look_alike
from reibun.values.languages import language_for
from reibun.values.readings import ANY_TIME, Direction

_REPAIRS = 4
"""How far back a chain of partial repairs is followed."""

NamedLists = Mapping[str, PhraseList]


Meaning = tuple[str, JsonValue, list[JsonValue] | None, Sequence[tuple[str, JsonValue]]]
"""An entity type, a value, its alternatives and other features. A plain tuple is far quicker to make."""


@dataclass(slots=True)
class _Said:
    words: Words
    text: str
    replaced: list[Words]
    request: Request
    own_lists: NamedLists


class Meanings:
    """All that bears on one label, until an edit changes that.

    `stored` holds the label's phrases and then those of the other roles of its type.
    """

    def __init__(
        self, label: str, entity: str, lists: NamedLists, stored: list[StoredPhrases], distance: WordDistance
    ) -> None:
        self.entity, self._lists, self._stored, self._distance = entity, lists, stored, distance
        # In `depart_date.day_number`, only the last part says what the phrase is.
        self._name = tuple(part for name in (label, entity) for part in name_parts(name.rpartition(".")[2]))
        self._convention = self._convention_under(lists)
        labels = sorted(stored[0].labels.keys() - {OWN})
        self._has_features = bool(labels)
        self._has_values = any(OWN in phrases.labels for phrases in stored)
        self._is_closed = bool(lists) and all(phrases.closed for phrases in lists.values())
        conventions = {
            label: self._infer(stored[:1], label, None, None, valued_only=True) for label in labels
        }
        self._read_features = {label: found for label, found in conventions.items() if found.forms}
        self.is_plain = not (lists or self._convention.forms or any(phrases.labels for phrases in stored))

    @property
    def kinds(self) -> list[Kind]:
        return [form.kind for form in self._convention.forms]

    def of(
        self,
        words: Words,
        text: str,
        mention: Mention,
        request: Request,
        own_lists: NamedLists,
        sense: Sense | None,
    ) -> Meaning | None:
        """None for a phrase that a closed type doesn't have. `sense` is that of a recalled example."""
        replaced = _replaced(words, mention) if mention.replaces else []
        said = _Said(mention.words_among(words), text, replaced, request, own_lists)
        sense = sense if sense and sense != PLAIN else self._stored[0].sense(said.words)
        meaning = self._valued(said, sense)
        if meaning is None or not self._has_features:
            return meaning
        return *meaning[:3], self._features(said, sense, meaning)

    def _valued(self, said: _Said, sense: Sense | None) -> Meaning | None:
        own_lists, convention = said.own_lists, self._convention
        if own_lists:
            if own := _listed(said, own_lists):
                return own
            if any(phrases.closed for phrases in own_lists.values()):
                return _listed_like(said, own_lists) or _patterned(said, own_lists)
            if any(phrases.kind or phrases.direction for phrases in own_lists.values()):
                convention = self._convention_under(own_lists, self._lists)
        resolved = self._read(convention, said, said.replaced) if convention.forms else None
        is_partial_repair = said.replaced and resolved != self._read(convention, said, [])
        may_be_known = self._lists or self._has_values or (sense and sense.own)
        if may_be_known and not is_partial_repair and (known := self._known(said, sense, resolved)):
            return known
        if resolved:
            return _meaning(self.entity, resolved.values)
        if (own_lists or self._lists) and (like := self._like_listed(said)):
            return like
        may_differ = self._has_values or self._is_closed
        if sense or not may_differ or any(phrases.sense(said.words) for phrases in self._stored[1:]):
            return self.entity, said.text, None, ()
        return self._unknown(said)

    def _known(self, said: _Said, own: Sense | None, resolved: Resolved | None) -> Meaning | None:
        """The value that the label's examples give a phrase, or else a list, or else another role."""
        if own and own.own:
            return self._given(own, resolved)
        if listed := _listed(said, self._lists):
            return listed
        for phrases in self._stored[1:] if self._has_values else ():
            if (sense := phrases.sense(said.words)) and sense.own:
                return self._given(sense, resolved)
        return None

    def _like_listed(self, said: _Said) -> Meaning | None:
        own = said.own_lists
        return (
            _listed_like(said, own)
            or _patterned(said, {**self._lists, **own})
            or _listed_like(said, self._lists)
        )

    def _given(self, sense: Sense, resolved: Resolved | None) -> Meaning | None:
        value = json.loads(sense.own[0][1])
        return None if _is_stale(value, resolved) else (self.entity, value, None, ())

    def _unknown(self, said: _Said) -> Meaning | None:
        senses = (phrases.sense_like(said.words) for phrases in self._stored)
        value = next((sense.own for sense in senses if sense and sense.own), ())
        if not value and self._is_closed:
            return None
        value = value or self._stored[0].value_of_similar(said.words, self._distance)
        return self.entity, json.loads(value[0][1]) if value else said.text, None, ()

    def _features(self, said: _Said, sense: Sense | None, meaning: Meaning) -> list[tuple[str, JsonValue]]:
        phrases = self._stored[0]
        sense = sense or phrases.sense_like(said.words) or self._sense_of_synonym(meaning)
        features = decoded(
            sense.features if sense else phrases.features_of_similar(said.words, self._distance)
        )
        for label, convention in self._read_features.items():
            resolved = self._read(convention, said, said.replaced)
            at = next((at for at, feature in enumerate(features) if feature[0] == label), None)
            if resolved and at is not None and (not sense or _is_stale(features[at][1], resolved)):
                features[at] = (label, resolved.values[0])
            elif resolved and not sense:
                features.append((label, resolved.values[0]))
        return features

    def _sense_of_synonym(self, meaning: Meaning) -> Sense | None:
        entity, value, *_ = meaning
        phrases = self._lists.get(entity)
        synonyms = phrases.phrases_of(value) if phrases and isinstance(value, str) else ()
        return next(filter(None, map(self._stored[0].sense, sorted(synonyms))), None)

    def _read(self, convention: Convention, said: _Said, replaced: list[Words]) -> Resolved | None:
        return convention.resolve(
            said.words, self._now(said.request) if convention.is_temporal else ANY_TIME, replaced
        )

    def _now(self, request: Request) -> datetime:
        """In the request's time zone, or the project's. Where neither names one, `now` keeps its offset."""
        now, named = request.now, request.timezone or self._distance.settings.timezone
        if now is None:
            return datetime.fromtimestamp(int(time.time()), ZoneInfo(named))
        if now.tzinfo is None:
            return now.replace(tzinfo=ZoneInfo(named))
        is_near_edge = now.year in (MINYEAR, MAXYEAR)  # Another offset could push it off the calendar.
        keeps_offset = named == "UTC" and not request.timezone
        return now if keeps_offset or is_near_edge else now.astimezone(ZoneInfo(named))

    def _convention_under(self, *sources: NamedLists) -> Convention:
        types = [phrases for lists in sources for phrases in lists.values()]
        kind = next((phrases.kind for phrases in types if phrases.kind), None)
        direction = next((phrases.direction for phrases in types if phrases.direction), None)
        own = self._stored[0]
        borrows = not own or (OWN not in own.labels and any(OWN in role.labels for role in self._stored))
        # The phrases of a list or a pattern are names, unless examples or the type say otherwise.
        valued_only = not kind and any(phrases or phrases.patterns or phrases.closed for phrases in types)
        return self._infer(self._stored if borrows else [own], OWN, kind, direction, valued_only)

    def _infer(
        self,
        stored: list[StoredPhrases],
        label: str,
        kind: Kind | None,
        direction: Direction | None,
        valued_only: bool,
    ) -> Convention:
        senses = [pair for phrases in stored for pair in phrases.sample()]
        values = [(words, dict(sense.own + sense.features).get(label)) for words, sense in senses]
        samples = tuple((words, value) for words, value in values if value or not valued_only)
        # A copy, so that the phrases that it keeps go when this does.
        return replace(_inferred(samples, self._distance.settings.language, self._name, kind, direction))


@functools.lru_cache(maxsize=1024)
def _inferred(
    samples: tuple[tuple[Words, str | None], ...],
    language: str,
    name: Words,
    kind: Kind | None,
    direction: Direction | None,
) -> Convention:
    """Cached, since most edits leave most labels' samples as they were."""
    given = [Sample(words, value and json.loads(value)) for words, value in samples]
    return infer(given, language_for(language), name, kind, direction)


def _replaced(words: Words, mention: Mention) -> list[Words]:
    replaced: list[Words] = []
    while mention.replaces and len(replaced) < _REPAIRS:
        mention = mention.replaces
        replaced.insert(0, mention.words_among(words))
    return replaced


def _is_stale(stored: JsonValue, resolved: Resolved | None) -> bool:
    """Whether a stored value is what "tomorrow" meant when its example was written."""
    if resolved is None or not resolved.is_relative:
        return False
    return any(map(str.isdecimal, str(stored)[:4])) or look_alike(resolved.values[0], stored)


def _meaning(entity: str, values: Sequence[JsonValue]) -> Meaning:
    return entity, values[0], list(values[1:]) if len(values) > 1 else None, ()


def _listed(said: _Said, lists: NamedLists) -> Meaning | None:
    for name, phrases in lists.items():
        if values := phrases.values_of(said.words, said.text):
            return _meaning(name, values)
    return None


def _listed_like(said: _Said, lists: NamedLists) -> Meaning | None:
    for name, phrases in lists.items():
        if values := phrases.values_like(said.words):
            return _meaning(name, values)
    return None


def _patterned(said: _Said, lists: NamedLists) -> Meaning | None:
    for name, phrases in lists.items():
        if written := phrases.as_pattern(said.words, said.text):
            return name, written, None, ()
    return None
