"""Alexa interaction models. Samples hold no values, so each slot is filled from its type, in turn."""

import re
from collections.abc import Iterator
from itertools import cycle

from pydantic import Field

from reibun.entities import Kind
from reibun.formats.collector import Collector
from reibun.formats.foreign import Chunk, Foreign, add_built_in, from_chunks, role_of
from reibun.formats.notes import quoted
from reibun.formats.source import Source
from reibun.limits import MAX_PHRASE_LENGTH

_KINDS: dict[str, Kind] = {
    "AMAZON.NUMBER": "number",
    "AMAZON.FOUR_DIGIT_NUMBER": "digits",
    "AMAZON.PhoneNumber": "digits",
    "AMAZON.Ordinal": "ordinal",
    "AMAZON.DATE": "date",
    "AMAZON.TIME": "time",
    "AMAZON.DURATION": "duration",
    "AMAZON.SearchQuery": "text",
}
# Amazon's own types have no values in the file.
_STAND_INS = {
    "AMAZON.NUMBER": ["2", "15", "300"],
    "AMAZON.FOUR_DIGIT_NUMBER": ["4721", "9038"],
    "AMAZON.PhoneNumber": ["2025550143", "2025550178"],
    "AMAZON.TIME": ["9:30", "18:00"],
}
_ENGLISH_STAND_INS = _STAND_INS | {
    "AMAZON.NUMBER": ["two", "15", "forty five"],
    "AMAZON.Ordinal": ["first", "third"],
    "AMAZON.DATE": ["tomorrow", "next monday", "june fifth"],
    "AMAZON.TIME": ["seven pm", "9:30", "noon"],
    "AMAZON.DURATION": ["ten minutes", "two hours"],
    "AMAZON.DayOfWeek": ["monday", "thursday", "saturday"],
    "AMAZON.Month": ["january", "august"],
    "AMAZON.Color": ["red", "green", "blue"],
    "AMAZON.Country": ["france", "japan", "new zealand"],
    "AMAZON.SearchQuery": ["cheap flights", "the history of jazz", "pancakes"],
    **{f"AMAZON.{name}": ["boston", "london", "new york"] for name in ("City", "US_CITY")},
    **{f"AMAZON.{name}": ["anna", "david", "priya"] for name in ("FirstName", "US_FIRST_NAME")},
}
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_LOCALE = re.compile(r"(?<![A-Za-z])[a-z]{2}-[A-Z]{2}(?![A-Za-z])")


class _Name(Foreign):
    value: str = Field(max_length=MAX_PHRASE_LENGTH)
    synonyms: list[str] = Field(default=[])


class _Value(Foreign):
    name: _Name


class _Type(Foreign):
    name: str
    values: list[_Value | str] = Field(default=[])


class _Slot(Foreign):
    name: str
    type: str
    samples: list[str] = Field(default=[])


class _Intent(Foreign):
    name: str
    slots: list[_Slot] = Field(default=[])
    samples: list[str] = Field(default=[])


class _LanguageModel(Foreign):
    intents: list[_Intent]
    types: list[_Type] = Field(default=[])


class _Model(Foreign):
    language_model: _LanguageModel = Field(alias="languageModel")


def read(source: Source, found: Collector) -> None:
    document = source.json
    model = _Model.model_validate(
        document.get("interactionModel", document) if isinstance(document, dict) else {}
    )
    if locale := _LOCALE.search(source.path.name):
        found.language = locale[0]
    is_english = (found.language or found.wanted_language or "en").lower().startswith("en")
    phrases = (_ENGLISH_STAND_INS if is_english else _STAND_INS) | _add_types(
        model.language_model.types, found
    )
    fillers: dict[str, Iterator[str]] = {name: cycle(some) for name, some in phrases.items()}
    for intent in model.language_model.intents:
        _add_intent(intent, fillers, found)
    for name in sorted({slot.type for intent in model.language_model.intents for slot in intent.slots}):
        if name.startswith("AMAZON."):
            add_built_in(name, _KINDS, found)
    if model.has("dialog") or model.has("prompts"):
        found.notes.leave_out("the dialog model and its prompts, which belong in a dialog manager")


def _add_types(types: list[_Type], found: Collector) -> dict[str, list[str]]:
    """Add the lists, and return the values of those that have any."""
    values: dict[str, list[str]] = {}
    for type_ in types:
        for given in type_.values:
            name = _Name(value=given) if isinstance(given, str) else given.name
            found.add_value(type_.name, name.value, name.synonyms)
            values.setdefault(type_.name, []).append(name.value)
            if isinstance(given, _Value) and given.has("id"):
                found.notes.leave_out("the `id` of a value")
        if type_.has("valueSupplier"):
            found.notes.leave_out(f"the values of {quoted(type_.name)}, which are in a catalogue")
    return values


def _add_intent(intent: _Intent, fillers: dict[str, Iterator[str]], found: Collector) -> None:
    if not intent.samples:
        found.notes.leave_out(f"the intent {quoted(intent.name)}, which has no samples; give it examples")
    types = {slot.name: slot.type for slot in intent.slots}
    intents = [] if intent.name == "AMAZON.FallbackIntent" else [intent.name]
    samples = [(sample, {"intents": intents}) for sample in intent.samples]
    samples += [
        (each, {"intents": [], "expected": [slot.name]}) for slot in intent.slots for each in slot.samples
    ]
    for sample, fields in samples:
        if chunks := _filled(sample, types, fillers, found):
            found.add_example(from_chunks(chunks) | fields)


def _filled(
    sample: str, types: dict[str, str], fillers: dict[str, Iterator[str]], found: Collector
) -> list[Chunk] | None:
    chunks: list[Chunk] = []
    for at, piece in enumerate(_PLACEHOLDER.split(sample.strip())):
        if at % 2 == 0:
            chunks.append((piece, None))
            continue
        literal, _, slot = (part.strip() for part in piece.rpartition("|"))
        type_ = types.get(slot, slot)
        if not literal and type_ not in fillers:
            found.notes.leave_out(
                f"a sample with a slot of the type {quoted(type_)}; add values to that type"
            )
            return None
        if not literal:
            found.notes.add("A sample's slot is filled with a value of its type.")
        chunks.append((literal or next(fillers[type_]), role_of(type_, slot)))
    return chunks
