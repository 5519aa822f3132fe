"""Partial repairs, in which the speaker says again only the part that was wrong."""

from collections.abc import Iterator

from reibun.entities import Kind
from reibun.tokens import Words
from reibun.values.language import Role
from reibun.values.numerals import Term
from reibun.values.readers import read
from reibun.values.readings import Context
from reibun.values.terms import Section, roles_of, terms_of

_SECTIONS: dict[Kind, tuple[Section, ...]] = {
    "date": ("calendar", "durations"),
    "time": ("clock", "durations"),
    "datetime": ("clock", "calendar", "durations"),
    "duration": ("durations",),
    "money": ("money",),
}
_COUNTED_FROM_HOUR = {Role.PAST, Role.TO, Role.FRACTION}


def repaired(old: Words, new: Words, kind: Kind, context: Context) -> Words:
    """What is meant by `new` after `old`: "june sixth" after "june fifth, no, sixth"."""
    if kind in ("digits", "spelled"):
        return _with_new_tail(old, new, kind, context)
    if read(old, kind, context):
        for section in _SECTIONS.get(kind, ()):
            for words in _splices(old, new, context, section):
                if read(words, kind, context):
                    return words
    return new


def _with_new_tail(old: Words, new: Words, kind: Kind, context: Context) -> Words:
    """People repeat the last few of a long string. Anything longer than its last group is a new string."""
    before, after = read(old, kind, context), read(new, kind, context)
    if before is None or after is None:
        return new
    whole, tail = str(before.values[0]), str(after.values[0])
    is_tail = 2 * len(tail) <= len(whole) or (
        len(old) > 1 and old[-1].isdecimal() and len(old[-1]) == len(tail)
    )
    return tuple(whole[: -len(tail)] + tail) if is_tail and len(whole) > 3 else new


def _splices(old: Words, new: Words, context: Context, section: Section) -> Iterator[Words]:
    """`old` with `new` in the place of each stretch of like terms, the likeliest first."""
    before, after = terms_of(old, context.language, section), terms_of(new, context.language, section)
    if not after or Role.UNKNOWN in roles_of(after) or not _COUNTED_FROM_HOUR.isdisjoint(roles_of(before)):
        return
    said = new[after[0].first : after[-1].last]
    wanted = [shape for shape, _, _ in _shapes(after, section)]
    for shapes in (_shapes(before, section), _shapes(before, None)) if wanted else ():
        for at in range(len(shapes) - len(wanted), -1, -1):
            stretch = shapes[at : at + len(wanted)]
            if [shape for shape, _, _ in stretch] == wanted:
                yield old[: stretch[0][1]] + said + old[stretch[-1][2] :]


def _shapes(terms: tuple[Term, ...], section: Section | None) -> list[tuple[object, int, int]]:
    """What sort of thing each term is, with its tokens. On a clock, "seven thirty" is one thing."""
    shapes: list[tuple[object, int, int]] = []
    for term in terms:
        is_number = term.role in (Role.NUMBER, Role.ORDINAL)
        names_unit = term.role in (Role.UNIT, Role.FIELD)
        shape = Role.NUMBER if is_number else (term.role, term.number) if names_unit else term.role
        if section == "clock" and is_number and shapes and shapes[-1][0] is Role.NUMBER:
            shapes[-1] = (shape, shapes[-1][1], term.last)
        elif term.role is not Role.SEPARATOR:
            shapes.append((shape, term.first, term.last))
    return shapes
