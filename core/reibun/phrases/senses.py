"""What an example says that a phrase means, in a form that can be counted and compared."""

import json
from typing import NamedTuple

from pydantic import JsonValue

from reibun.examples import ExampleSpan

Features = tuple[tuple[str, str], ...]
"""Labels, and values in JSON."""

OWN = ""
"""Stands for the span's own label among those of its features."""


class Sense(NamedTuple):
    """A span's value, as the only one of its features or none, and its other features."""

    own: Features = ()
    features: Features = ()


PLAIN = Sense()


def sense_of(span: ExampleSpan) -> Sense:
    if span.value is None and not span.features:
        return PLAIN
    own = () if span.value is None else ((OWN, json.dumps(span.value)),)
    return Sense(own, tuple((feature.label, json.dumps(feature.value)) for feature in span.features))


def decoded(features: Features) -> list[tuple[str, JsonValue]]:
    """Fresh copies, which a caller may change without changing what is stored."""
    return [(label, json.loads(value)) for label, value in features]
