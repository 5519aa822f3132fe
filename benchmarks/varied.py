"""Any number of labelled examples that aren't copies.

They are those of three sets with each slot filled anew, some slots with invented names, and with a word of
another utterance mixed in, so that nearly all differ and the vocabulary grows with the corpus.
"""

import functools
import random
from collections import defaultdict
from collections.abc import Iterator

from benchmarks.data import Row, rows

_INVENTED = ("city_name", "city", "artist", "person", "place_name")
_SYLLABLES = [first + second for first in "bdfghklmnprstvw" for second in ("a", "e", "i", "o", "an", "er")]

_Part = tuple[str, str | None]
"""A phrase and its label, or a word and None."""


def examples(count: int, *, intents: int | None = None, seed: int = 0) -> Iterator[Row]:
    """With `intents`, each of so many is as likely as any other.

    Where the sets have too few, they are repeated in domains, each with its own labels and a word for itself.
    """
    chance, (sources, by_intent, phrases, words) = random.Random(seed), _material()
    for _ in range(count):
        domain, intent = divmod(chance.randrange(intents), len(by_intent)) if intents else (0, 0)
        source, name = chance.choice(by_intent[intent] if intents else sources), invented(domain)
        prefix = f"{name}_" if domain else ""
        parts = [
            (_phrase(chance, phrases, label), prefix + label) if label else (text, None)
            for text, label in _parts(source)
        ]
        for word in (chance.choice(words), name)[: 1 + bool(domain)]:
            parts.insert(chance.randint(0, len(parts)), (word, None))
        yield _example(parts, [prefix + each for each in source["intents"]])


def invented(number: int) -> str:
    """A made-up word of at least three syllables for each number."""
    syllables: list[str] = []
    while number or len(syllables) < 3:
        number, syllable = divmod(number, len(_SYLLABLES))
        syllables.append(_SYLLABLES[syllable])
    return "".join(syllables)


@functools.cache
def _material() -> tuple[list[Row], list[list[Row]], dict[str, list[str]], list[str]]:
    """The sets' examples, those of each intent, the phrases of each type, and all their words."""
    sources = [row for name in ("atis", "snips", "massive_en") for row in rows(name, "train")]
    by_intent, phrases = defaultdict(list), defaultdict(list)
    for row in sources:
        if len(row["intents"]) == 1:
            by_intent[row["intents"][0]].append(row)
        for span in row["spans"]:
            phrases[span["label"].rpartition(".")[2]].append(row["text"][span["start"] : span["end"]])
    words = [word for row in sources for word in row["text"].split()]
    return sources, sorted(by_intent.values(), key=len, reverse=True), phrases, words


def _parts(row: Row) -> Iterator[_Part]:
    text, done = row["text"], 0
    for span in row["spans"]:
        yield from ((word, None) for word in text[done : span["start"]].split())
        yield text[span["start"] : span["end"]], span["label"]
        done = span["end"]
    yield from ((word, None) for word in text[done:].split())


def _phrase(chance: random.Random, phrases: dict[str, list[str]], label: str) -> str:
    kind = label.rpartition(".")[2]
    if kind in _INVENTED and chance.random() < 0.1:
        return invented(chance.randrange(len(_SYLLABLES) ** 3))
    return chance.choice(phrases[kind])


def _example(parts: list[_Part], intents: list[str]) -> Row:
    spans, start = [], 0
    for text, label in parts:
        if label:
            spans.append({"start": start, "end": start + len(text), "label": label})
        start += len(text) + 1
    return {"text": " ".join(text for text, _ in parts), "intents": intents, "spans": spans}
