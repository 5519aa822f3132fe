"""Checks of the seeds, and the lists that a run starts with."""

from collections.abc import Mapping, Sequence

from pydantic import TypeAdapter, ValidationError

from reibun.bootstrap.corpus import Corpus
from reibun.bootstrap.records import Entry, TypeState
from reibun.entities import Phrase
from reibun.errors import Fault, InvalidDataError, faults_of
from reibun.fields import Name
from reibun.tokens import Words, words_of

PhrasesByType = Mapping[str, Sequence[str]]

_PHRASES_BY_TYPE = TypeAdapter(dict[Name, list[Phrase]])
_EXAMPLE = '{"city": ["denver", "new york"]}'
_QUOTED = 10


def check_seeds(seeds: PhrasesByType) -> dict[str, dict[Words, str]]:
    """The different seeds of each type by their words, or `InvalidDataError` with all that is wrong."""
    checked = _by_words(seeds)
    faults = [] if checked else [Fault(f"There are no seeds. Give a few for each type, as in {_EXAMPLE}.")]
    owners: dict[Words, str] = {}
    for name, phrases in checked.items():
        if not phrases:
            faults.append(Fault(f"The type {name!r} has no seeds. Give it a few, or leave it out."))
        faults += [
            Fault(f"{phrase!r} is a seed of both {owners[words]!r} and {name!r}. Keep it under one type.")
            for words, phrase in phrases.items()
            if owners.setdefault(words, name) != name
        ]
    if faults:
        raise InvalidDataError(faults)
    return checked


def first_lists(
    corpus: Corpus, seeds: PhrasesByType, rejected: PhrasesByType
) -> tuple[dict[str, TypeState], list[str]]:
    """The list of each type, and notes on the seeds that never occur."""
    types, notes, refused = {}, [], _by_words(rejected)
    for name, phrases in check_seeds(seeds).items():
        counts = dict(zip(phrases, corpus.find(list(phrases)).counts.tolist(), strict=True))
        types[name] = TypeState(
            seeds=tuple(phrases.values()),
            entries=tuple(Entry(words=words) for words in sorted(phrases) if counts[words]),
            rejected=tuple(sorted(refused.get(name, {}).keys() - phrases.keys())),
        )
        if absent := [phrase for words, phrase in phrases.items() if not counts[words]]:
            notes.append(_absence(name, absent, is_all=len(absent) == len(phrases)))
    if not any(kind.entries for kind in types.values()):
        raise InvalidDataError(map(Fault, notes))
    return types, notes


def _by_words(given: PhrasesByType) -> dict[str, dict[Words, str]]:
    try:
        valid = _PHRASES_BY_TYPE.validate_python(given)
    except ValidationError as error:
        hint = Fault(f"Give a list of phrases for each type, as in {_EXAMPLE}.")
        raise InvalidDataError([*faults_of(error), hint]) from None
    by_words: dict[str, dict[Words, str]] = {name: {} for name in sorted(valid)}
    for name, phrases in valid.items():
        for phrase in phrases:
            if words := words_of(phrase):
                by_words[name].setdefault(words, phrase)
    return by_words


def _absence(name: str, absent: list[str], *, is_all: bool) -> str:
    quoted = ", ".join(map(repr, absent[:_QUOTED]))
    if len(absent) > _QUOTED:
        quoted += f" and {len(absent) - _QUOTED} more"
    if is_all:
        return (
            f"No seed of {name!r} occurs in the corpus ({quoted}), so its list can't grow. "
            "Choose seeds that the utterances use, spelled as they are there."
        )
    return f"Some seeds of {name!r} never occur in the corpus, and so teach nothing: {quoted}."
