"""A category for each entity type with its phrases, and one for each group of other words that are alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice, pairwise

import numpy as np

from reibun.bulk import in_bulk
from reibun.entities import EntityType
from reibun.examples import Example, ExampleFeature, ExampleSpan, settle
from reibun.lexicon import lexicon_for
from reibun.limits import MAX_NAME_LENGTH, MAX_PHRASE_LENGTH
from reibun.settings import Settings
from reibun.suggest.clusters import Context, clusters, context_likeness
from reibun.suggest.words import word_edges
from reibun.thesaurus import CategoryPath, Row, Thesaurus
from reibun.tokens import Tokens, Words, is_unspaced, words_of
from reibun.values import word_class

# A draft is for a person to read.
_MOST_VALUES = 200
_MOST_WORDS = 1_000
_LARGEST_GROUP = 12
_WORDS_IN_NAME = 3

_LEAST_LIKENESS = 0.27
_CONTEXT_SHARE = 0.4
_SAME_CLASS = 0.3
"""Added to the likeness of two number words, two weekdays and the like."""


@dataclass(slots=True)
class _Uses:
    """What the examples show of one word."""

    spellings: Counter[str] = field(default_factory=Counter)
    contexts: Counter[Context] = field(default_factory=Counter)
    homes: Counter[CategoryPath] = field(default_factory=Counter)
    """The empty path stands for uses outside spans."""

    @property
    def spelling(self) -> str:
        return max(self.spellings, key=lambda each: (self.spellings[each], each))

    @property
    def home(self) -> CategoryPath:
        return max(self.homes, key=lambda each: (self.homes[each], each))


@in_bulk()
def suggest_thesaurus(
    examples: Iterable[Example], entities: Mapping[str, EntityType], language: str
) -> Thesaurus:
    """The same for the same examples in any order.

    A word that is like no other is left out: in the thesaurus it would be far from all the rest.
    """
    language = Settings.model_validate({"language": language}).base_language
    rows = list(_listed_rows(entities))
    listed = Thesaurus.from_rows(rows)
    uses = _read(settle(examples).values(), listed, language)
    by_home: dict[CategoryPath, list[_Uses]] = defaultdict(list)
    for word in sorted(uses, key=lambda word: (-uses[word].spellings.total(), word)):
        if word not in listed and _is_worth_listing(word):
            by_home[uses[word].home].append(uses[word])
    for home in sorted(by_home, key=lambda home: (not home, home)):
        rows += _grouped_rows(home, by_home[home][: _MOST_VALUES if home else _MOST_WORDS], language)
    return Thesaurus.from_rows(rows)


def _listed_rows(entities: Mapping[str, EntityType]) -> Iterator[Row]:
    """A value with synonyms is a category of its own."""
    for name in sorted(entities):
        for value, synonyms in islice(entities[name].values.items(), _MOST_VALUES):
            path = (name, value[:MAX_NAME_LENGTH]) if synonyms else (name,)
            yield from ((path, phrase) for phrase in (value, *synonyms) if words_of(phrase))


def _read(examples: Iterable[Example], listed: Thesaurus, language: str) -> dict[Words, _Uses]:
    uses: dict[Words, _Uses] = defaultdict(_Uses)
    for example in examples:
        tokens = example.tokens()
        spans = {
            at: span for span in example.spans or () for at in range(*tokens.between(span.start, span.end))
        }
        ranges = list(pairwise(_edges(tokens, example, listed, language)))
        for at, (first, last) in enumerate(ranges):
            word, span = uses[tokens.words[first:last]], spans.get(first)
            word.spellings[tokens.quote(first, last)] += 1
            word.homes[(span.entity or span.label,) if span else ()] += 1
            for side in (-1, 1):
                beside = ranges[at + side] if 0 <= at + side < len(ranges) else (0, 0)
                other = spans.get(beside[0]) if beside[1] else None
                name = (
                    f"[{other.label}]"
                    if other and other is not span
                    else " ".join(tokens.words[slice(*beside)])
                )
                word.contexts[side, name] += 1
            word.contexts.update((0, meaning) for meaning in _meanings(span))
    return uses


def _meanings(span: ExampleSpan | None) -> list[str]:
    """Words whose phrases have the same value, or the same features, are alike."""
    features: list[ExampleSpan | ExampleFeature] = [span, *span.features] if span else []
    return [f"{feature.label}: {feature.value}" for feature in features if feature.value is not None]


def _edges(tokens: Tokens, example: Example, listed: Thesaurus, language: str) -> list[int]:
    """The edges of words. None runs across the edge of a span, and a listed phrase is one."""
    found = listed.find(tokens.words)
    ranges = [*found, *(tokens.between(span.start, span.end) for span in example.spans or ())]
    edges = {
        start + edge
        for start, end in pairwise(
            sorted({0, len(tokens.words), *(edge for pair in ranges for edge in pair)})
        )
        for edge in word_edges(tokens.words[start:end], language)
    }
    return sorted(edges - {at for first, last in found for at in range(first + 1, last)})


def _is_worth_listing(word: Words) -> bool:
    text = "".join(word)
    return 1 < len(text) <= MAX_PHRASE_LENGTH // 2 and text[0].isalnum() and not text.isdecimal()


def _grouped_rows(home: CategoryPath, words: list[_Uses], language: str) -> Iterator[Row]:
    """`words` come with the most frequent first, and the first few of a group name it."""
    spellings = [word.spelling for word in words]
    forms = ["".join(words_of(spelling)) for spelling in spellings]
    vectors = lexicon_for(language).embed(forms).vectors
    likeness = (1 - _CONTEXT_SHARE) * (vectors @ vectors.T)
    likeness += _CONTEXT_SHARE * context_likeness([word.contexts for word in words])
    classes = np.array([0 if is_unspaced(form) else word_class(form, language) for form in forms])
    likeness += _SAME_CLASS * ((classes[:, None] == classes) & (classes > 0))
    for group in clusters(likeness, _LEAST_LIKENESS, _LARGEST_GROUP):
        members = [spellings[at] for at in group]
        if len(members) > 1:
            name = " / ".join(members[:_WORDS_IN_NAME])[:MAX_NAME_LENGTH]
            yield from (((*home, name), member) for member in members)
        elif home:
            yield home, members[0]
