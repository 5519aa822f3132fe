import json

import pytest

from reibun import formats
from reibun.errors import InvalidDataError


def read(content, name="", **options):
    """Read bytes, a text, or any other value as JSON."""
    if not isinstance(content, bytes | str):
        content = json.dumps(content, indent=1)
    return formats.read(content.encode() if isinstance(content, str) else content, name=name, **options)


def refusal(content, name="", **options):
    with pytest.raises(InvalidDataError) as caught:
        read(content, name, **options)
    return str(caught.value)


def notes(reported):
    return "\n".join(map(str, reported.notes))


def phrases(example):
    return [(example.text[span.start : span.end], span.label) for span in example.spans]


def lists(dataset):
    return {name: entity.to_dict() for name, entity in dataset.entities.items()}


def jsonl(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
