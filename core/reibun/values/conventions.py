"""How a label's values are read and written, as its examples show it or its type declares it."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from pydantic import JsonValue

from reibun.entities import Kind
from reibun.tokens import Words
from reibun.values.forms import STYLES, Form, default_form, forms_giving, look_alike
from reibun.values.habits import CLEAR_MAJORITY, Witness, direction_shown, usual_hours
from reibun.values.kinds import KINDS, TEMPORAL, kinds_of, unknown_words
from reibun.values.language import Language
from reibun.values.readers import LONGEST_PHRASE, read
from reibun.values.readings import ANY_TIME, Context, Direction, Period, Reading
from reibun.values.repairs import repaired
from reibun.values.slips import corrected

_MOST_KEPT = 512
_FORM_ORDER = {pair: at for at, pair in enumerate((kind, style) for kind in KINDS for style in STYLES[kind])}


class Sample(NamedTuple):
    """A stored phrase, and its value if the example gives one."""

    words: Words
    value: JsonValue


class Resolved(NamedTuple):
    values: list[JsonValue]
    is_relative: bool


class _Kept(NamedTuple):
    resolved: Resolved | None
    day: date
    zone: tzinfo | None


@dataclass
class Convention:
    """The forms to try in turn. A label without any keeps its text."""

    language: Language
    forms: tuple[Form, ...] = ()
    carriers: frozenset[str] = frozenset()
    """Words that the examples leave out of their values, as the "floor" of "ninth floor"."""
    direction: Direction | None = None
    usual_hours: tuple[float, ...] = ()
    is_temporal: bool = field(init=False)
    """Whether it matters when a phrase is said."""
    _kept: dict[Words, _Kept] = field(init=False, compare=False, repr=False, default_factory=dict)
    """What recent phrases mean on one day."""

    def __post_init__(self) -> None:
        self.is_temporal = any(form.kind in TEMPORAL for form in self.forms)

    def resolve(self, words: Words, now: datetime, replaced: Sequence[Words] = ()) -> Resolved | None:
        """A phrase's values. `replaced` holds what was said in its place before, the earliest first."""
        kept = None if replaced else self._kept.get(words)
        if kept and kept.day == now.date() and kept.zone == now.tzinfo:
            resolved = kept.resolved
        else:
            context = Context(self.language, now, self.direction, self.usual_hours)
            resolved = self._read(words, replaced, context)
            if not replaced and not context.told_time and len(words) <= LONGEST_PHRASE:
                if len(self._kept) >= _MOST_KEPT:
                    self._kept = {}
                self._kept[words] = _Kept(resolved, context.today, context.zone)
        if resolved and isinstance(resolved.values[0], dict):  # Callers may change what they are given.
            return Resolved(list(map(copy.copy, resolved.values)), resolved.is_relative)
        return resolved

    def _read(self, words: Words, replaced: Sequence[Words], context: Context) -> Resolved | None:
        said = [*replaced, words]
        if self.carriers:
            said = list(map(self._without_carriers, said))
        for form in self.forms:
            meant = said[0]
            for later in said[1:]:
                meant = repaired(meant, later, form.kind, context)
            reading = read(meant, form.kind, context) or read(
                corrected(meant, self.language), form.kind, context
            )
            if reading and None not in (values := list(map(form.write, reading.values))):
                if len(values) > 1:
                    values = [value for at, value in enumerate(values) if value not in values[:at]]
                return Resolved(values, reading.is_relative)
        return None

    def _without_carriers(self, words: Words) -> Words:
        """Or all the words, where "apt. 5" would leave a half."""
        rest = tuple([word for word in words if word not in self.carriers])
        return words if rest[:1] == (".",) != words[:1] else rest


def infer(
    samples: Sequence[Sample],
    language: Language,
    name: Iterable[str] = (),
    kind: Kind | None = None,
    direction: Direction | None = None,
) -> Convention:
    """The convention that gives the stored values, or else the default one for the phrases' kind.

    `name` holds the words of the label's name, which settle what its phrases leave open.
    """
    if kind == "text":
        return Convention(language)
    context, name = Context(language, ANY_TIME), frozenset(name)
    valued = [sample for sample in samples if sample.value is not None]
    convention = _from_values(valued, [kind] if kind else KINDS, context)
    if not convention.forms:
        plain = [sample.words for sample in samples if sample.value is None]
        kinds = [kind] if kind else kinds_of(plain, name, context) if len(plain) >= len(valued) else []
        convention = replace(convention, forms=tuple(map(default_form, kinds)))
    witnesses = [
        Witness(reading, form, sample.value)
        for sample in samples
        for form in convention.forms
        if form.kind in TEMPORAL and (reading := read(sample.words, form.kind, context))
    ]
    direction = direction or direction_shown(witnesses, name)
    return replace(convention, direction=direction, usual_hours=usual_hours(witnesses))


def _from_values(samples: list[Sample], kinds: Sequence[Kind], context: Context) -> Convention:
    """Cover the stored values with few forms, one of a kind, and keep them if they get few others wrong."""
    unexplained = [(sample, _explanations(sample, kinds, context)) for sample in samples]
    forms: list[Form] = []
    carriers: set[str] = set()
    while form := _best_form([found for _, found in unexplained], {form.kind for form in forms}):
        forms.append(form)
        carriers.update(word for _, found in unexplained if form in found for word in found[form].carriers)
        unexplained = [(sample, found) for sample, found in unexplained if form not in found]
    convention = Convention(context.language, tuple(forms), frozenset(carriers))
    wrong = sum(convention.resolve(sample.words, ANY_TIME) is not None for sample, _ in unexplained)
    right = len(samples) - len(unexplained)
    is_sound = right >= CLEAR_MAJORITY * (right + wrong) and (not carriers or 2 * right > len(samples))
    return convention if is_sound else Convention(context.language)


class _Explanation(NamedTuple):
    weight: float
    carriers: frozenset[str]


def _explanations(sample: Sample, kinds: Sequence[Kind], context: Context) -> dict[Form, _Explanation]:
    """The forms that make a stored phrase's value of it. A relative value can only look right."""
    found: dict[Form, _Explanation] = {}
    unknown = unknown_words(sample.words, context.language)
    for kind in kinds:
        reading, carriers = read(sample.words, kind, context), frozenset[str]()
        if reading is None and unknown and kind != "spelled":
            reading = read(tuple(word for word in sample.words if word not in unknown), kind, context)
            carriers = unknown
        if reading and reading.is_relative:
            found |= dict.fromkeys(_lookalikes(sample.value, kind, reading), _Explanation(0.8, carriers))
        for value in reading.values if reading else ():
            forms = forms_giving(sample.value, kind, value)
            found |= dict.fromkeys(forms, _Explanation(1, carriers))
    return found


def _lookalikes(stored: JsonValue, kind: Kind, reading: Reading) -> Iterator[Form]:
    value = reading.values[0]
    for style in STYLES[kind]:
        written = Form(kind, style).write(value)
        if look_alike(written, stored) and _is_same_edge(style, stored, value):
            yield Form(kind, style)


def _is_same_edge(style: str, stored: JsonValue, value: object) -> bool:
    """Whether a month that is stored as one day is stored as the end of it that the style writes."""
    if not isinstance(value, Period) or (value.last - value.first).days < 27:
        return True
    day = stored.get("day") if isinstance(stored, dict) else str(stored)[-2:]
    return style == "iso" or style.startswith("first") == (day in (1, "01"))


def _best_form(explanations: list[dict[Form, _Explanation]], taken: set[Kind]) -> Form | None:
    weights: Counter[Form] = Counter()
    for found in explanations:
        for form, (weight, carriers) in found.items():
            # One value with a number in it, or one phrase with another word, may be chance.
            is_bold = carriers or (form.around and (form.around[0] or form.around[2]))
            weights[form] += round(weight * (7 if is_bold else 10))
    able = [form for form, weight in weights.items() if weight > 7 and form.kind not in taken]
    return min(
        able, key=lambda form: (-weights[form], _FORM_ORDER.get(form[:2], 0), form.around or ()), default=None
    )
