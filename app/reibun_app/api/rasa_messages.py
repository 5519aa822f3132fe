"""A result as Rasa's parse data, in names that the bot's domain knows, and with nothing unsafe to act on."""

import re
from collections import Counter
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, Field, JsonValue
from pydantic_core import from_json

from reibun.formats.rasa import ANSWER_INTENT, FALLBACK_INTENT, role_name
from reibun.results import Intent, Result, Span
from reibun_app.api.rasa_vocabulary import Vocabulary

_BUTTON = re.compile(
    r"\s*/(?P<name>[^\s{@]+)\s*(@(?P<confidence>\d(\.\d*)?|\.\d+)\s*)?(?P<slots>\{.*)?", re.S
)


class RasaIntent(BaseModel):
    name: str = Field(examples=["reserve"])
    confidence: float


class RasaEntity(BaseModel):
    entity: str = Field(examples=["room"])
    start: int
    end: int
    value: JsonValue
    role: str | None = None
    group: str | None = None
    confidence_entity: float = 1.0
    extractor: str = "Reibun"


class Parse(BaseModel):
    """What Rasa's own server answers."""

    text: str
    intent: RasaIntent
    intent_ranking: list[RasaIntent] = Field(description="The intent, and then the message's other requests.")
    entities: list[RasaEntity]
    response_selector: dict[str, Any] | None = Field(None, description="For a retrieval intent, `faq/hours`.")
    reibun: Result | None = Field(None, description="The whole result, for custom actions.")


def from_button(text: str) -> Parse | None:
    """A payload such as `/inform{"city": "York"}`, which Rasa leaves to its NLU server. None for speech."""
    found = _BUTTON.fullmatch(text)
    if found is None:
        return None
    slots: dict[str, Any] = {}
    # Rasa too keeps the intent of a payload whose entities are malformed.
    with suppress(ValueError):
        slots = from_json(found["slots"] or "{}", allow_inf_nan=False)
    entities = [
        RasaEntity(entity=name, start=found.start("slots"), end=len(text), value=value)
        for name, values in slots.items()
        for value in (values if isinstance(values, list) else [values])
        if value is not None
    ]
    intent = RasaIntent(name=found["name"], confidence=min(float(found["confidence"] or 1), 1.0))
    return _parse(text, [intent], entities)


def from_result(result: Result, vocabulary: Vocabulary) -> Parse:
    """A slot must not be filled with what the user ruled out, or said about a request that isn't acted on."""
    ranking, acted_on = _ranking(result, vocabulary)
    spans = [
        span
        for span in result.spans
        if not span.negated and (span.intent is None or result.intents[span.intent].name in acted_on)
    ]
    if not ranking:
        confidence = min((span.confidence for span in spans), default=0.0)
        ranking = [RasaIntent(name=ANSWER_INTENT if spans else FALLBACK_INTENT, confidence=confidence)]
    groups = list(dict.fromkeys(span.group for span in spans if span.group is not None))
    entities = [_entity(span, groups, vocabulary) for span in spans]
    return _parse(result.text, ranking, entities, result)


def _ranking(result: Result, vocabulary: Vocabulary) -> tuple[list[RasaIntent], set[str]]:
    """The requests, the one to act on first, and the names of the intents that it stands for."""
    spans_of = Counter(span.intent for span in result.spans)
    weights = {
        index: (spans_of[index], intent.end - intent.start) for index, intent in enumerate(result.intents)
    }
    by_name: dict[str, Intent] = {}
    for index in sorted(weights, key=weights.__getitem__, reverse=True):
        by_name.setdefault(result.intents[index].name, result.intents[index])
    ranking = [RasaIntent(name=name, confidence=intent.confidence) for name, intent in by_name.items()]
    if joined := vocabulary.joined_names.get(frozenset(by_name)):
        confidence = min(intent.confidence for intent in ranking)
        return [RasaIntent(name=joined, confidence=confidence), *ranking], set(by_name)
    return ranking, {intent.name for intent in ranking[:1]}


def _entity(span: Span, groups: list[int], vocabulary: Vocabulary) -> RasaEntity:
    is_role = span.label in vocabulary.roles and span.label != span.entity
    return RasaEntity(
        entity=span.entity if is_role else span.label,
        start=span.start,
        end=span.end,
        value=vocabulary.value_of(span),
        role=role_name(span.label, span.entity) if is_role else None,
        group=None if span.group is None else vocabulary.group_name(groups.index(span.group)),
        confidence_entity=span.confidence,
    )


def _parse(
    text: str, ranking: list[RasaIntent], entities: list[RasaEntity], result: Result | None = None
) -> Parse:
    """Of a retrieval intent, `faq/hours`, Rasa wants `faq` as the intent and the rest as the response."""
    full, selector = ranking[0], None
    ranking = [RasaIntent(name=each.name.partition("/")[0], confidence=each.confidence) for each in ranking]
    intent = ranking[0]
    if intent.name != full.name:
        chosen = {"intent_response_key": full.name, "confidence": full.confidence}
        selector = {
            "all_retrieval_intents": [intent.name],
            intent.name: {"response": chosen | {"utter_action": f"utter_{full.name}"}, "ranking": [chosen]},
        }
    return Parse(
        text=text,
        intent=intent,
        intent_ranking=ranking,
        entities=entities,
        response_selector=selector,
        reibun=result,
    )
