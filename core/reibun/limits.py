"""Limits on input. Past one, input is refused before any work is done on it."""

from collections.abc import Mapping
from typing import Any

MAX_TEXT_LENGTH = 5_000
"""Characters in an utterance or an example."""

MAX_NAME_LENGTH = 200
"""Characters in the name of an intent, label, entity type or category."""

MAX_PHRASE_LENGTH = 500
"""Characters in a list entry, a synonym, a pattern or a thesaurus word."""

MAX_SPANS = 500
"""Spans in one example."""

MAX_HYPOTHESES = 50
"""Hypotheses in `nbest`."""

MAX_HYPOTHESES_LENGTH = 15_000
"""Characters in all of them together."""

MAX_REQUEST_NAMES = 200
"""Names in `expected`, and entity types in the lists of one request."""

MAX_REQUEST_PHRASES = 10_000
"""Phrases, synonyms included, in the entity lists of one request."""

MAX_THESAURUS_DEPTH = 32
"""Layers of categories."""

_PAST_A_LIMIT = {
    "string_too_long": "This may have at most {max_length:,} characters. Shorten it, or split it up.",
    "too_long": "This may have at most {max_length:,} items. Leave some out.",
    "string_too_short": "This is empty. Give it a text, or leave it out.",
    "less_than_equal": "This may be at most {le:,}. Give a lower number.",
    "less_than": "This must be below {lt:,}. Give a lower number.",
    "greater_than_equal": "This must be at least {ge:,}. Give a higher number.",
    "greater_than": "This must be above {gt:,}. Give a higher number.",
}


def message_of(finding: Mapping[str, Any]) -> str:
    """One of pydantic's findings. If it is of a limit, the words name that and say what to do."""
    message: str = finding["msg"]
    if wording := _PAST_A_LIMIT.get(finding["type"]):
        return wording.format_map(finding["ctx"])
    if finding["type"] == "json_invalid" and "recursion limit" in message:
        return "JSON may be nested at most 200 levels deep. Flatten it."
    return message.removeprefix("Value error, ")
