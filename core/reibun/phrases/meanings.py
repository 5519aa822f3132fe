"""What a phrase means under a label: its entity type, its value and its other features."""

import functools
import json
from collections.abc import Mapping, Sequence
from datetime import MAXYEAR, MINYEAR, datetime
from typing import NamedTuple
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
from reibun.tokens import Tokens, Words
from reibun.values.conventions import Convention, Resolved, Sample, infer
from reibun.values.forms import look_alike
from reibun.values.languages import language_for
from reibun.values.readings import Direction

_REPAIRS = 4
"""How far back a chain of partial repairs is followed."""

NamedLists = Mapping[str, PhraseList]


class Meaning(NamedTuple):
    entity: str
    value: JsonValue
    alternatives: list[JsonValue] | None = None
    features: Sequence[tuple[str, JsonValue]] = ()


class _Said(NamedTuple):
    words: Words
    text: str
    replaced: list[Words]
    request: Request
    own_lists: NamedLists


class Meanings:
    """All that bears on one label, until the next edit.

    `stored` holds the label's phrases and then those of the other roles of its type.
    """

    def __init__(
        self, label: str, entity: str, lists: NamedLists, stored: list[StoredPhrases], distance: WordDistance
    ) -> None:
        self._entity, self._lists, self._stored, self._distance = entity, lists, stored, distance
        # In `depart_date.day_number`, only the last part says what the phrase is.
        self._name = tuple(part for name in (label, entity) for part in name_parts(name.rpartition(".")[2]))
        self._convention = self._convention_under(lists)
        labels = sorted(stored[0].labels.keys() - {OWN})
        self._has_features = bool(labels)
        conventions = {
            label: self._infer(stored[:1], label, None, None, valued_only=True) for label in labels
        }
        self._read_features = {label: found for label, found in conventions.items() if found.forms}
        self._is_plain = not (lists or self._convention.forms or any(phrases.labels for phrases in stored))

    @property
    def kinds(self) -> list[Kind]:
        return [form.kind for form in self._convention.forms]

    def of(
        self, tokens: Tokens, mention: Mention, request: Request, own_lists: NamedLists, sense: Sense | None
    ) -> Meaning | None:
        """None for a phrase that a closed type doesn't have. `sense` is that of a recalled example."""
        text = tokens.quote(mention.first, mention.last)
        if self._is_plain and not own_lists:
            return Meaning(self._entity, text)
        words = tokens.words[mention.first : mention.last]
        said = _Said(words, text, _replaced(tokens, mention), request, own_lists)
        sense = sense if sense and sense != PLAIN else self._stored[0].sense(words)
        meaning = self._valued(said, sense)
        if meaning is None or not self._has_features:
            return meaning
        return meaning._replace(features=self._features(said, sense, meaning))

    def _valued(self, said: _Said, sense: Sense | None) -> Meaning | None:
        if own := _listed(said, said.own_lists):
            return own
        if any(phrases.closed for phrases in said.own_lists.values()):
            return _listed_like(said, said.own_lists) or _patterned(said, said.own_lists)
        resolved = self._read(said, said.replaced)
        is_partial_repair = said.replaced and resolved != self._read(said, [])
        lists = {**self._lists, **said.own_lists}
        senses = [sense, *(phrases.sense(said.words) for phrases in self._stored[1:])]
        if not is_partial_repair and (known := self._known(said, senses, resolved)):
            return known
        if resolved:
            return _meaning(self._entity, resolved.values)
        like = (
            _listed_like(said, said.own_lists) or _patterned(said, lists) or _listed_like(said, self._lists)
        )
        if like or any(senses):
            return like or Meaning(self._entity, said.text)
        return self._unknown(said)

    def _known(self, said: _Said, senses: list[Sense | None], resolved: Resolved | None) -> Meaning | None:
        """The value that the label's examples give a phrase, or else a list, or else another role."""
        own, *others = senses
        if not (own and own.own) and (listed := _listed(said, self._lists)):
            return listed
        for sense in (own, *others):
            if sense and sense.own:
                value = json.loads(sense.own[0][1])
                return None if _is_stale(value, resolved) else Meaning(self._entity, value)
        return None

    def _unknown(self, said: _Said) -> Meaning | None:
        senses = (phrases.sense_like(said.words) for phrases in self._stored)
        value = next((sense.own for sense in senses if sense and sense.own), ())
        if not value and self._lists and all(phrases.closed for phrases in self._lists.values()):
            return None
        value = value or self._stored[0].value_of_similar(said.words, self._distance)
        return Meaning(self._entity, json.loads(value[0][1]) if value else said.text)

    def _features(self, said: _Said, sense: Sense | None, meaning: Meaning) -> list[tuple[str, JsonValue]]:
        phrases = self._stored[0]
        sense = sense or phrases.sense_like(said.words) or self._sense_of_synonym(meaning)
        features = decoded(
            sense.features if sense else phrases.features_of_similar(said.words, self._distance)
        )
        for label, convention in self._read_features.items():
            resolved = convention.resolve(said.words, self._now(said.request), said.replaced)
            at = next((at for at, feature in enumerate(features) if feature[0] == label), None)
            if resolved and at is not None and (not sense or _is_stale(features[at][1], resolved)):
                features[at] = (label, resolved.values[0])
            elif resolved and not sense:
                features.append((label, resolved.values[0]))
        return features

    def _sense_of_synonym(self, meaning: Meaning) -> Sense | None:
        phrases = self._lists.get(meaning.entity)
        synonyms = phrases.phrases_of(meaning.value) if phrases and isinstance(meaning.value, str) else ()
        return next(filter(None, map(self._stored[0].sense, sorted(synonyms))), None)

    def _read(self, said: _Said, replaced: list[Words]) -> Resolved | None:
        convention = self._convention
        if any(phrases.kind or phrases.direction for phrases in said.own_lists.values()):
            convention = self._convention_under(said.own_lists, self._lists)
        return convention.resolve(said.words, self._now(said.request), replaced) if convention.forms else None

    def _now(self, request: Request) -> datetime:
        """In the request's time zone, or the project's. Where neither names one, `now` keeps its offset."""
        now, named = request.now, request.timezone or self._distance.settings.timezone
        if now is None:
            return datetime.now(ZoneInfo(named)).replace(microsecond=0)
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
        return _inferred(samples, self._distance.settings.language, self._name, kind, direction)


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


def _replaced(tokens: Tokens, mention: Mention) -> list[Words]:
    replaced: list[Words] = []
    while mention.replaces and len(replaced) < _REPAIRS:
        mention = mention.replaces
        replaced.insert(0, tokens.words[mention.first : mention.last])
    return replaced


def _is_stale(stored: JsonValue, resolved: Resolved | None) -> bool:
    """Whether a stored value is what "tomorrow" meant when its example was written."""
    if resolved is None or not resolved.is_relative:
        return False
    return look_alike(resolved.values[0], stored) or any(map(str.isdecimal, str(stored)[:4]))


def _meaning(entity: str, values: Sequence[JsonValue]) -> Meaning:
    return Meaning(entity, values[0], list(values[1:]) or None)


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
    names = (name for name, phrases in lists.items() if phrases.fits_pattern(said.text))
    return next((Meaning(name, said.text) for name in names), None)
