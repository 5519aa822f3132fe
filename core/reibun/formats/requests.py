"""Extraction requests in a file: JSONL with the fields of a request, or any corpus."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from reibun.errors import Fault, InvalidDataError
from reibun.examples import Example
from reibun.formats import jsonl
from reibun.formats.collector import Collector, TooManyFaultsError
from reibun.formats.corpus import corpus_format, read_corpus
from reibun.formats.source import DEFAULT_ENCODING, Source
from reibun.requests import Request

_REQUEST_KEYS = frozenset(Request.model_fields)


def read_requests(
    data: bytes, *, name: str = "", encoding: str = DEFAULT_ENCODING, defaults: Mapping[str, Any]
) -> tuple[list[Request], list[Fault]]:
    """The requests, with `defaults` for the fields that they leave out, and notes on what was ignored."""
    source, found, requests = Source(data, name, encoding), Collector(), []
    if corpus_format(source) != "jsonl":
        for text, expected in read_corpus(data, name=name, encoding=encoding):
            fields = {**defaults, "text": text, "expected": expected or defaults.get("expected")}
            requests.append(Request.model_validate(fields))
        return requests, []
    with suppress(TooManyFaultsError), found.at():
        for line, record in jsonl.records(source, found):
            with found.at(line):
                # A test set is a fine input, so an annotation is passed over in silence.
                for key in jsonl.take_unknown(record, _REQUEST_KEYS, {}):
                    if key not in Example.model_fields:
                        found.notes.add(
                            f"The key {key!r:.60} is not part of a request, and is ignored.", line
                        )
                requests.append(Request.model_validate({**defaults, **record}))
    if found.faults:
        raise InvalidDataError(found.faults)
    return requests, found.notes.to_list()
