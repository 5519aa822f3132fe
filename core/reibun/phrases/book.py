"""A project's phrases, lists and groups, and the step from an alignment to a result."""

from collections import Counter
from collections.abc import Iterable, Mapping

from reibun.alignment import Alignment, Mention
from reibun.distance import WordDistance
from reibun.entities import EntityType, Kind
from reibun.examples import Example, ExampleSpan
from reibun.phrases.groups import Groups
from reibun.phrases.labels import LabelTypes
from reibun.phrases.lists import Found, Lists, PhraseList
from reibun.phrases.meanings import Meaning, Meanings
from reibun.phrases.senses import Sense, sense_of
from reibun.phrases.stored import StoredPhrases
from reibun.requests import Request
from reibun.results import Feature, Intent, Result, Span
from reibun.settings import Settings
from reibun.tokens import Tokens, tokenize, words_of

Entities = Mapping[str, EntityType]


class PhraseBook:
    """Answers depend on the content alone, not on the edits that led to it. Edits mustn't overlap reads."""

    def __init__(
        self, examples: Iterable[Example], entities: Entities, distance: WordDistance, settings: Settings
    ) -> None:
        self._settings = settings
        self._distance = distance
        self._lists = Lists(entities, settings.base_language)
        self._types = LabelTypes()
        self._groups = Groups()
        self._stored: dict[str, StoredPhrases] = {}
        self._meanings: dict[str, Meanings] = {}
        self._last_request: tuple[Entities, Lists] | None = None
        self._count(examples, 1)

    def add(self, example: Example) -> None:
        self._count([example], 1)

    def remove(self, example: Example) -> None:
        """Take out an example that was added."""
        self._count([example], -1)

    def set_entity(self, name: str, entity: EntityType | None) -> None:
        self._lists.set_entity(name, entity)
        self._meanings = {}

    def add_values(self, name: str, values: Mapping[str, Iterable[str]]) -> None:
        """Set the synonyms of some values, and create their type if it is new."""
        if name not in self._lists.by_name:
            self.set_entity(name, EntityType())
        self._lists.by_name[name].set_values(values)
        self._meanings = {}

    def remove_values(self, name: str, values: Iterable[str]) -> None:
        if name in self._lists.by_name:
            self._lists.by_name[name].remove_values(values)
        self._meanings = {}

    def set_distance(self, distance: WordDistance) -> None:
        self._distance = distance
        self._meanings = {}

    def entity_of(self, label: str) -> str:
        return self._types.types_of(label, self._lists.by_name)[0]

    def kinds_of(self, label: str) -> list[Kind]:
        """The kinds of value that a label's phrases are read as."""
        return self._meanings_for(label).kinds

    def listed(self, tokens: Tokens, request_entities: Entities | None = None) -> list[Found]:
        """The phrases of the project's and the request's lists, and the matches of their patterns."""
        return sorted({*self._lists.find(tokens), *self.proposed(tokens, request_entities)})

    def proposed(self, tokens: Tokens, request_entities: Entities | None = None) -> list[Found]:
        """Only what can't be known before the request: matches of patterns, and phrases of its own lists."""
        found = self._lists.find_patterns(tokens)
        if request_entities:
            lists = self._lists_of(request_entities)
            own = lists.find(tokens) | lists.find_patterns(tokens)
            for label in self._stored if own else ():
                names, entity = self._lists_for(label, lists), self.entity_of(label)
                found |= {(first, last, entity) for first, last, name in own if name in names}
            found |= own
        return sorted(found)

    def resolve(self, tokens: Tokens, alignment: Alignment, request: Request) -> Result:
        """Give each mention its value, its features and its group."""
        result = Result(tokens.text, [], [], [], matches=alignment.matches)
        for part in alignment.parts:
            intent = len(result.intents) if part.intents else None
            for name, confidence in part.intents.items():
                start, end = tokens.starts[part.first], tokens.ends[part.last - 1]
                result.intents.append(Intent(name, confidence, start, end))
            kept = []
            for mention in part.mentions:
                if meaning := self._meaning(tokens, mention, request):
                    _append(result, _span(tokens, mention, meaning, intent), meaning)
                    kept.append(mention)
            if self._groups and kept:
                _number(self._groups.divide(tokens.words, kept), result.spans, len(result.spans) - len(kept))
        if alignment.withdrawn:
            said = [(mention, self._meaning(tokens, mention, request)) for mention in alignment.withdrawn]
            result.withdrawn = [
                _span(tokens, mention, meaning) for mention, meaning in said if meaning
            ] or None
        return result

    def recall(self, tokens: Tokens, example: Example, request: Request) -> Result:
        """The annotation of an example that has the input's words, on the input's own offsets."""
        start, end = tokens.starts[0], tokens.ends[-1]
        result = Result(
            tokens.text, [Intent(name, 1.0, start, end) for name in example.intents or ()], [], []
        )
        spans = sorted(example.spans or (), key=lambda span: (span.start, span.end))
        groups = _group_numbers(spans)
        ranges = _ranges(tokens, example.text, spans)
        tokens = tokenize(tokens.text, cuts) if (cuts := _cuts(tokens, ranges)) else tokens
        for stored, (start, end) in zip(spans, ranges, strict=True):
            mention = Mention(*tokens.between(start, end), stored.label, 1.0)
            if meaning := self._meaning(tokens, mention, request, sense_of(stored)):
                span = _span(tokens, mention, meaning, 0 if result.intents else None)
                span.entity, span.group = stored.entity or span.entity, groups.get(stored.group)
                _append(result, span, meaning)
        return result

    def _count(self, examples: Iterable[Example], change: int) -> None:
        # Most phrases come many times, and are cut into words once.
        phrases: list[tuple[str, str | None, str, Sense]] = []
        for example in examples:
            text, has_groups = example.text, False
            for span in example.spans or ():
                phrases.append((span.label, span.entity, text[span.start : span.end], sense_of(span)))
                has_groups |= span.group is not None
            if has_groups:
                self._groups.count(example, change)
        for (label, entity, text, sense), count in Counter(phrases).items():
            if entity is not None:
                self._types.count(label, entity, change * count)
            if label not in self._stored:
                self._stored[label] = StoredPhrases(self._settings.language)
            self._stored[label].count(words_of(text), sense, change * count)
            if not self._stored[label]:
                del self._stored[label]
        self._meanings = {}

    def _meaning(
        self, tokens: Tokens, mention: Mention, request: Request, sense: Sense | None = None
    ) -> Meaning | None:
        label = mention.label
        meanings = self._meanings_for(label)
        own_lists = self._lists_for(label, self._lists_of(request.entities)) if request.entities else {}
        return meanings.of(tokens, mention, request, own_lists, sense)

    def _meanings_for(self, label: str) -> Meanings:
        return self._meanings.get(label) or self._meanings.setdefault(label, self._meanings_of(label))

    def _meanings_of(self, label: str) -> Meanings:
        entity = self.entity_of(label)
        roles = [
            other for other in sorted(self._stored) if other != label and self.entity_of(other) == entity
        ]
        own = self._stored.get(label) or StoredPhrases(self._settings.language)
        stored = [own, *(self._stored[role] for role in roles)]
        return Meanings(label, entity, self._lists_for(label, self._lists), stored, self._distance)

    def _lists_for(self, label: str, lists: Lists) -> dict[str, PhraseList]:
        """The lists that are named for a label or for one of its types."""
        types = self._types.types_of(label, self._lists.by_name | lists.by_name)
        names = (label, *types, self.entity_of(label))
        return {name: lists.by_name[name] for name in names if name in lists.by_name}

    def _lists_of(self, entities: Entities) -> Lists:
        """A request's lists, which are wanted several times while it is answered."""
        last = self._last_request
        if last is None or last[0] != entities:
            last = self._last_request = (dict(entities), Lists(entities, self._settings.base_language))
        return last[1]


def _span(tokens: Tokens, mention: Mention, meaning: Meaning, intent: int | None = None) -> Span:
    start, end = tokens.starts[mention.first], tokens.ends[mention.last - 1]
    entity, value, alternatives, _ = meaning
    text, negated = tokens.text[start:end], mention.negated or None
    return Span(
        start,
        end,
        text,
        mention.label,
        entity,
        value,
        mention.confidence,
        intent,
        None,
        negated,
        alternatives,
    )


def _append(result: Result, span: Span, meaning: Meaning) -> None:
    index = len(result.spans)
    result.spans.append(span)
    result.features.append(Feature(span.label, span.value, index, span.negated))
    for label, value in meaning.features:
        result.features.append(Feature(label, value, index, span.negated))


def _number(groups: list[list[int]], spans: list[Span], offset: int) -> None:
    """Number the groups of the spans from `offset` on, after those of the spans before."""
    unused = max((span.group + 1 for span in spans[:offset] if span.group is not None), default=0)
    for number, members in enumerate(groups, unused):
        for member in members:
            spans[offset + member].group = number


def _group_numbers(spans: list[ExampleSpan]) -> dict[str | int | None, int]:
    """An example's own numbers, or numbers in order where it names its groups."""
    groups = dict.fromkeys(span.group for span in spans if span.group is not None)
    numbers: dict[str | int | None, int] = {group: group for group in groups if isinstance(group, int)}
    return numbers if len(numbers) == len(groups) else {group: at for at, group in enumerate(groups)}


def _ranges(tokens: Tokens, stored_text: str, spans: list[ExampleSpan]) -> list[tuple[int, int]]:
    """Where an example's spans are in a text with the same words, even those that begin or end inside one."""
    stored = tokens if tokens.text == stored_text or not spans else tokenize(stored_text)
    ranges = []
    for span in spans:
        first, last = stored.between(span.start, span.end)
        start = tokens.starts[first] + max(span.start - stored.starts[first], 0)
        end = tokens.ends[last - 1] - max(stored.ends[last - 1] - span.end, 0)
        is_inside = start < min(end, tokens.ends[first])
        ranges.append((start, end) if is_inside else (tokens.starts[first], tokens.ends[last - 1]))
    return ranges


def _cuts(tokens: Tokens, ranges: list[tuple[int, int]]) -> set[int]:
    return {edge for edges in ranges for edge in edges}.difference(tokens.starts, tokens.ends)
