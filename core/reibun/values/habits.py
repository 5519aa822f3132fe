"""What a label's examples show of the dates and times that its phrases leave open."""

import contextlib
from collections import Counter
from datetime import date, datetime, time
from typing import NamedTuple

from pydantic import JsonValue

from reibun.values.forms import Form
from reibun.values.readings import ANY_TIME, Direction, Period, Reading

CLEAR_MAJORITY = 0.75
_LONG_AGO = 10
"""Years. A date that far back is no booking that has since gone by."""
_PAST_NAMES = frozenset(("birth", "birthdate", "born", "dob", "since"))


class Witness(NamedTuple):
    """How a stored phrase reads, and the value that its example gives it, if any."""

    reading: Reading
    form: Form
    stored: JsonValue


def direction_shown(witnesses: list[Witness], name: frozenset[str]) -> Direction | None:
    """Where the stored values of phrases such as "Monday" lie, or else where the other phrases point."""
    if votes := _chosen_directions(witnesses):
        return _clear_winner(votes)
    if not name.isdisjoint(_PAST_NAMES):
        return "past"
    for reading, _, _ in witnesses:
        first = reading.values[0]
        if isinstance(first, Period) and first.last.year < ANY_TIME.year - _LONG_AGO:
            votes["past"] += 1
        elif reading.direction:
            votes[reading.direction] += 1
    return _clear_winner(votes)


def _chosen_directions(witnesses: list[Witness]) -> Counter[Direction]:
    """Examples don't say when they were written, but it was after their "yesterday" and before "tomorrow"."""
    days = [
        (reading, day) for reading, _, stored in witnesses if reading.is_relative and (day := _day(stored))
    ]
    past = [day for reading, day in days if reading.direction == "past"]
    future = [day for reading, day in days if reading.direction == "future"]
    written = max(past) if past else min(future, default=None)
    undirected = [day for reading, day in days if reading.direction is None and len(reading.values) > 1]
    return Counter("future" if day > written else "past" for day in undirected if written and day != written)


def _day(stored: JsonValue) -> date | None:
    if isinstance(stored, dict):
        stored = "-".join(str(stored.get(field)).zfill(2) for field in ("year", "month", "day"))
    with contextlib.suppress(ValueError):
        return date.fromisoformat(str(stored)[:10])
    return None


def _clear_winner(votes: Counter[Direction]) -> Direction | None:
    return next((way for way, count in votes.items() if count >= CLEAR_MAJORITY * votes.total()), None)


def usual_hours(witnesses: list[Witness]) -> tuple[float, ...]:
    """The hours that the examples chose for ambiguous times, or else those that they name outright."""
    chosen, named = [], []
    for reading, form, stored in witnesses:
        times = [value for value in reading.values if isinstance(value, time | datetime)]
        if len(times) > 1:
            chosen += [at.hour for at in times if form.write(at) == stored]
        elif times and reading.direction is None:
            named.append(times[0].hour)
    # People say outright what is unusual, so the small hours say little of the rest.
    return tuple(sorted(chosen or [hour for hour in named if 5 <= hour < 23]))
