"""A project's phrases, lists and groups, and the step from an alignment to a result."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from reibun.alignment import Alignment, Mention
from reibun.bulk import in_bulk
from reibun.distance import WordDistance
from reibun.entities import EntityType, Kind
from reibun.examples import Example
from reibun.phrases.groups import Groups
from reibun.phrases.index import Found
from reibun.phrases.labels import LabelTypes
from reibun.phrases.lists import Lists
from reibun.phrases.meanings import Meaning, Meanings, NamedLists
from reibun.phrases.recalled import cuts_of, group_numbers, ranges_of
from reibun.phrases.request_lists import RequestLists
from reibun.phrases.senses import Sense, sense_of
from reibun.phrases.stored import Sample, StoredPhrases
from reibun.requests import Request
from reibun.results import Feature, Intent, Result, Span, rounded
from reibun.settings import Settings
from reibun.tokens import Tokens, tokenize, words_of

Entities = Mapping[str, EntityType]

_NO_LISTS: NamedLists = {}


class _Basis(NamedTuple):
    """All that is inferred from a label's examples. Most edits leave it as it was."""

    types: list[str]
    sample: Sample
    feature_labels: set[str]


class PhraseBook:
    """Answers depend on the content alone, not on the edits that led to it. Edits mustn't overlap reads."""

    @in_bulk()
    def __init__(
        self, examples: Iterable[Example], entities: Entities, distance: WordDistance, settings: Settings
    ) -> None:
        self._settings = settings
        self._distance = distance
        self._lists = Lists(entities, settings.base_language)
        self._types = LabelTypes(self._lists.by_name)
        self._groups = Groups()
        self._stored: dict[str, StoredPhrases] = {}
        self._type_of: dict[str, str] = {}
        self._roles: dict[str, list[str]] = {}
        """The stored labels of each type."""
        self._meanings: dict[str, Meanings] = {}
        """Made at each edit for the labels that it bears on, so that no request has to."""
        self._request_lists = RequestLists(self._types, self._type_of, settings.base_language)
        self._count(examples, 1)
        self._lists.index.spellings.prepare()

    def __getstate__(self) -> dict[str, Any]:
        """Without anything that requests have left."""
        return vars(self) | {"_meanings": {}, "_request_lists": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._renew_all()

    def add(self, example: Example) -> None:
        self._count([example], 1)

    def remove(self, example: Example) -> None:
        """Take out an example that was added."""
        self._count([example], -1)

    @in_bulk()
    def set_entity(self, name: str, entity: EntityType | None) -> None:
        self._lists.set_entity(name, entity)
        self._lists.index.spellings.prepare()
        self._renew_all()

    @in_bulk()
    def add_values(self, name: str, values: Mapping[str, Iterable[str]]) -> None:
        """Set the synonyms of some values, and create their type if it is new."""
        if name not in self._lists.by_name:
            self._lists.set_entity(name, EntityType())
        phrases = self._lists.by_name[name]
        was_empty = not phrases
        phrases.set_values(values)
        self._lists.index.spellings.prepare()
        if was_empty:
            self._renew_all()

    def remove_values(self, name: str, values: Iterable[str]) -> None:
        if phrases := self._lists.by_name.get(name):
            phrases.remove_values(values)
            if not phrases:
                self._renew_all()

    def set_distance(self, distance: WordDistance) -> None:
        self._distance = distance
        self._renew_all()

    def entity_of(self, label: str) -> str:
        return self._types.types_of(label)[0]

    def kinds_of(self, label: str) -> list[Kind]:
        """The kinds of value that a label's phrases are read as."""
        return self._meanings_for(label).kinds

    def listed(self, tokens: Tokens, request_entities: Entities | None = None) -> list[Found]:
        """The phrases of the project's and the request's lists, and the matches of their patterns."""
        found = self._lists.find(tokens)
        if request_entities:
            self._request_lists.take(request_entities)
            found.update(self._request_lists.find(tokens))
        return sorted(found)

    def resolve(self, tokens: Tokens, alignment: Alignment, request: Request) -> Result:
        """Give each mention its value, its features and its group."""
        text, _, starts, ends = tokens
        result = Result(text, [], [], [], None, alignment.matches)
        for part in alignment.parts:
            intent = len(result.intents) if part.intents else None
            for name, confidence in part.intents.items():
                result.intents.append(Intent(name, confidence, starts[part.first], ends[part.last - 1]))
            kept = self._add_spans(result, tokens, part.mentions, request, intent)
            if self._groups.group_count and kept:
                _number(self._groups.divide(tokens.words, kept), result.spans, len(result.spans) - len(kept))
        if alignment.withdrawn:
            withdrawn = Result(text, [], [], [])
            in_order = sorted(alignment.withdrawn, key=lambda mention: mention.first)
            self._add_spans(withdrawn, tokens, in_order, request, None)
            for span in withdrawn.spans:
                span.confidence = rounded(span.confidence)
            result.withdrawn = withdrawn.spans or None
        return result

    def recall(self, tokens: Tokens, example: Example, request: Request) -> Result:
        """The annotation of an example that has the input's words, on the input's own offsets."""
        start, end = tokens.starts[0], tokens.ends[-1]
        result = Result(
            tokens.text, [Intent(name, 1.0, start, end) for name in example.intents or ()], [], []
        )
        spans = sorted(example.spans or (), key=lambda span: (span.start, span.end))
        groups = group_numbers(spans)
        ranges = ranges_of(tokens, example.text, spans)
        tokens = tokenize(tokens.text, cuts) if (cuts := cuts_of(tokens, ranges)) else tokens
        for stored, (start, end) in zip(spans, ranges, strict=True):
            mention = Mention(*tokens.between(start, end), stored.label, 1.0)
            intent = 0 if result.intents else None
            if self._add_spans(result, tokens, [mention], request, intent, sense_of(stored)):
                span = result.spans[-1]
                span.entity, span.group = stored.entity or span.entity, groups.get(stored.group)
        return result

    def _add_spans(
        self,
        result: Result,
        tokens: Tokens,
        mentions: list[Mention],
        request: Request,
        intent: int | None,
        sense: Sense | None = None,
    ) -> list[Mention]:
        """Add the mentions' spans and features, and return the mentions that no closed type refused."""
        text, _, starts, ends = tokens
        spans, features = result.spans, result.features
        if entities := request.entities:
            self._request_lists.take(entities)
        kept = []
        for mention in mentions:
            label, start, end = mention.label, starts[mention.first], ends[mention.last - 1]
            said, negated, at = text[start:end], mention.negated or None, len(spans)
            meanings = self._meanings.get(label) or self._meanings_for(label)
            own_lists = self._request_lists.of_label(label) if entities else _NO_LISTS
            meant = tokens.joined(mention.meant) if mention.meant else said
            if meanings.is_plain and not own_lists:
                meaning: Meaning | None = (meanings.entity, meant, None, ())
            else:
                meaning = meanings.of(tokens.words, meant, mention, request, own_lists, sense)
            if meaning:
                entity, value, others, carried = meaning
                confidence = mention.confidence
                spans.append(
                    Span(start, end, said, label, entity, value, confidence, intent, None, negated, others)
                )
                features.append(Feature(label, value, at, negated))
                for name, value in carried:
                    features.append(Feature(name, value, at, negated))
                kept.append(mention)
        return kept

    def _count(self, examples: Iterable[Example], change: int) -> None:
        before: dict[str, _Basis] = {}
        # Most phrases come many times, and are cut into words once.
        for (label, entity, text, sense), count in Counter(self._phrases_in(examples, change)).items():
            if label not in before:
                before[label] = self._basis(label)
                if label not in self._stored:
                    self._stored[label] = StoredPhrases(self._settings.language)
            if entity is not None:
                self._types.count(label, entity, change * count)
            self._stored[label].count(words_of(text), sense, change * count)
        changed = set()
        for label, basis in before.items():
            self._stored[label].prepare()
            if not self._stored[label]:
                del self._stored[label]
            if (after := self._basis(label)) != basis:
                changed |= {basis.types[0], after.types[0]}
        if changed:
            self._renew(changed, before)

    def _phrases_in(
        self, examples: Iterable[Example], change: int
    ) -> Iterator[tuple[str, str | None, str, Sense]]:
        """Counts groups on the way, so that the examples are read once."""
        for example in examples:
            text, has_groups = example.text, False
            for span in example.spans or ():
                yield span.label, span.entity, text[span.start : span.end], sense_of(span)
                has_groups |= span.group is not None
            if has_groups:
                self._groups.count(example, change)

    def _basis(self, label: str) -> _Basis:
        types, phrases = self._types.types_of(label), self._stored.get(label)
        return _Basis(types, phrases.sample(), set(phrases.labels)) if phrases else _Basis(types, [], set())

    def _renew_all(self) -> None:
        self._meanings = {}
        self._renew(set(map(self.entity_of, self._stored)), self._stored)

    def _renew(self, entities: set[str], edited: Iterable[str]) -> None:
        """Infer again what the labels of some types mean. Only `edited` labels may have a new type."""
        self._type_of |= {label: self.entity_of(label) for label in edited}
        self._type_of = {label: entity for label, entity in self._type_of.items() if label in self._stored}
        self._meanings = {
            label: kept for label, kept in self._meanings.items() if kept.entity not in entities
        }
        self._request_lists = RequestLists(self._types, self._type_of, self._settings.base_language)
        self._roles = {}
        for label, entity in sorted(self._type_of.items()):
            self._roles.setdefault(entity, []).append(label)
        for entity in entities:
            for label in self._roles.get(entity, ()):
                self._meanings_for(label)

    def _meanings_for(self, label: str) -> Meanings:
        if label not in self._meanings:
            entity = self.entity_of(label)
            own = self._stored.get(label) or StoredPhrases(self._settings.language)
            stored = [own, *(self._stored[role] for role in self._roles.get(entity, ()) if role != label)]
            lists = {
                name: self._lists.by_name[name] for name in self._types.lists_for(label, self._lists.by_name)
            }
            self._meanings[label] = Meanings(label, entity, lists, stored, self._distance)
        return self._meanings[label]


def _number(groups: list[list[int]], spans: list[Span], offset: int) -> None:
    """Number the groups of the spans from `offset` on, after those of the spans before."""
    unused = max((span.group + 1 for span in spans[:offset] if span.group is not None), default=0)
    for number, members in enumerate(groups, unused):
        for member in members:
            spans[offset + member].group = number
