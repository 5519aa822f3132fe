"""Phrase books from marked text, asked about spans that are marked in the same way."""

from datetime import datetime

from reibun.alignment import Alignment, Mention, Part
from reibun.distance import WordDistance
from reibun.entities import as_entities
from reibun.examples import as_example
from reibun.phrases import PhraseBook
from reibun.requests import Request
from reibun.settings import Settings
from reibun.thesaurus import Thesaurus
from tests.markup import example

NOW = datetime(2022, 3, 15, 9)


def phrase(text, label, value=None, **features):
    """An example that is one span."""
    listed = [{"label": name, "value": given} for name, given in features.items()]
    span = {"start": 0, "end": len(text), "label": label, "value": value, "features": listed}
    return as_example({"text": text, "spans": [span]})


def book_of(examples=(), entities=None, thesaurus=None, **settings):
    examples = [as_example(example(given) if isinstance(given, str) else given) for given in examples]
    settings = Settings(**settings)
    distance = WordDistance(thesaurus and Thesaurus.from_tree(thesaurus), settings)
    return PhraseBook(examples, as_entities(entities or {}), distance, settings)


def mentions_in(marked):
    said = as_example(example(marked))
    tokens = said.tokens()
    return tokens, [Mention(*tokens.between(span.start, span.end), span.label, 0.9) for span in said.spans]


def request(**fields):
    return Request(**{"text": "", "now": NOW, **fields})


def resolve(book, marked, **fields):
    tokens, mentions = mentions_in(marked)
    return book.resolve(tokens, Alignment([Part(0, len(tokens.words), {}, mentions)]), request(**fields))


def values(book, marked, **fields):
    return [span.value for span in resolve(book, marked, **fields).spans]


def features(book, text, label):
    return {feature.label: feature.value for feature in resolve(book, f"[{text}]({label})").features}
