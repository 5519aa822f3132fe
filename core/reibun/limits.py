"""Limits on input. Past one, input is refused before any work is done on it."""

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
