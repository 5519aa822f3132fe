"""How many of NLU++ banking's dates, times and numbers get their labelled value, given the right spans.

    python -m benchmarks.values [--split dev] [--errors]

Only the train split is stored, and nothing is declared. The second table comes from storing its phrases
without their values, so that nothing shows which Monday or which seven o'clock the set means.
"""

import argparse
from collections import Counter
from datetime import datetime
from typing import Any

from benchmarks.data import Row, examples
from reibun.alignment import Alignment, Mention, Part
from reibun.distance import WordDistance
from reibun.examples import as_example
from reibun.phrases import PhraseBook
from reibun.requests import Request
from reibun.settings import Settings

NOW = datetime(2022, 3, 15, 9)
SETTINGS = Settings(language="en-GB")
KINDS = {
    **dict.fromkeys(("date", "date_from", "date_to"), "dates"),
    **dict.fromkeys(("time", "time_from", "time_to"), "times"),
    "number": "numbers",
    "amount_of_money": "money",
}


def is_scored(span: Row) -> bool:
    """The set gives no value for periods, and "ambiguous" for the likes of "some days ago"."""
    return span["label"] in KINDS and span.get("value") not in (None, "ambiguous")


def in_reibun_form(value: Any) -> Any:
    """The set's value as Reibun would write it."""
    match value:
        case {"year": year, "month": month, "day": day}:
            return f"{year:04}-{month:02}-{day:02}"
        case {"hour": hour, "minute": minute}:
            return f"{hour:02}:{minute:02}"
        case {"currency": "ambiguous"}:
            return {**value, "currency": None}
    return value


def agrees(value: Any, gold: Any) -> bool:
    """The set names a month or a year by one of its days, so the month or the year that holds it is right."""
    is_period = isinstance(value, str) and len(value) in (4, 7) and value[:4].isdecimal()
    return bool(str(gold).startswith(value) if is_period else value == gold)


def book_of(rows: list[Row], with_values: bool) -> PhraseBook:
    def stored(span: Row) -> Row:
        return {**span, "value": in_reibun_form(span["value"]) if with_values and is_scored(span) else None}

    taught = [as_example({**row, "spans": [stored(span) for span in row["spans"]]}) for row in rows]
    return PhraseBook(taught, {}, WordDistance(None, SETTINGS), SETTINGS)


def score(book: PhraseBook, rows: list[Row], show_errors: bool) -> dict[str, Counter[str]]:
    counts = {kind: Counter[str]() for kind in (*KINDS.values(), "all")}
    for row in rows:
        tokens = as_example(row).tokens()
        for span in filter(is_scored, row["spans"]):
            mention = Mention(*tokens.between(span["start"], span["end"]), span["label"], 1.0)
            alignment = Alignment([Part(0, len(tokens.words), {}, [mention])])
            (found,) = book.resolve(tokens, alignment, Request(text=row["text"], now=NOW)).spans
            gold = in_reibun_form(span["value"])
            right = [agrees(value, gold) for value in (found.value, *(found.alternatives or ()))]
            for kind in (KINDS[span["label"]], "all"):
                counts[kind].update(spans=1, first=right[0], any=any(right))
            if show_errors and not right[0]:
                print(
                    f"{found.label}: {found.text!r} gave {found.value} {found.alternatives or ''}, not {gold}"
                )
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--split", choices=("train", "dev", "test"), default="test")
    parser.add_argument("--errors", action="store_true", help="list the wrong values")
    options = parser.parse_args()
    train, rows = examples("nlupp_banking", "train"), examples("nlupp_banking", options.split)
    for title, with_values in (("Examples as they are", True), ("Examples without their values", False)):
        counts = score(book_of(train, with_values), rows, options.errors)
        print(f"{title}\n{'':8} spans  right  with alternatives")
        for kind, count in counts.items():
            first, either = (100 * count[name] / max(count["spans"], 1) for name in ("first", "any"))
            print(f"{kind:8} {count['spans']:5} {first:6.1f} {either:6.1f}")


if __name__ == "__main__":
    main()
