"""The CRF and linear SVM in `../shared/peers`, as a peer to compare with. Needs the group `benchmarks`."""

import argparse
import functools
import importlib
import json
import sys
from collections.abc import Callable
from typing import Any

from benchmarks import data
from benchmarks.data import Row
from reibun.results import Intent, Result, Span


def trained(name: str, train: list[Row]) -> tuple[Any, Any, argparse.Namespace]:
    """The peer's two parsers, with its defaults and one CRF per intent, and the options that they read."""
    sys.path.insert(0, str(data.DATA.parent / "peers"))
    options = argparse.Namespace(iters=100, copies=3, loo=1, dropout=0.3, c1=0.0, c2=0.01, split_cost=0.0)
    options.chars = data.language_of(name) in ("ja", "zh")
    mode = "per" if any(row["intents"] for row in train) else "expected"
    return *importlib.import_module("crf").train(train, mode, options), options


@functools.lru_cache(maxsize=8)
def _trained_once(name: str, train: str) -> tuple[Any, Any, argparse.Namespace]:
    return trained(name, json.loads(train))


def answerer(name: str, test_name: str, train: list[Row]) -> Callable[[Row], Result]:
    """On the mixed sets the peer cuts at conjunctions, at the price that does best on dev."""
    parse, parse_split, options = _trained_once(name, json.dumps(train))
    if parse_split is None:
        return lambda row: _result(row, *parse(row["text"], row.get("expected", ())))
    if test_name.startswith("mix"):
        parse, dev = parse_split, data.rows(test_name, "dev")[:400]

        def right_at(cost: float) -> int:
            options.split_cost = cost
            return sum(parse(row["text"])[0] == set(row["intents"]) for row in dev)

        options.split_cost = max((-0.5, -0.25, 0.0, 0.25, 0.5), key=right_at)
    return lambda row: _result(row, *parse(row["text"]))


def _result(row: Row, intents: list[str], spans: list[tuple[int, int, str]]) -> Result:
    text = row["text"]
    found = [Span(start, end, text[start:end], label, label, None, 1.0) for start, end, label in spans]
    return Result(text, [Intent(name, 1.0, 0, len(text)) for name in intents], found, [])
