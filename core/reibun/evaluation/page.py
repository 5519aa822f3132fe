"""A report as one HTML page, which needs no scripts and no other files."""

from collections import Counter
from dataclasses import dataclass

from jinja2 import Environment, PackageLoader, StrictUndefined

from reibun.evaluation.report import Confusion, Report, percent

_ERRORS_SHOWN = 2_000
_MATRIX_SIZE = 15


@dataclass(frozen=True, slots=True)
class _Matrix:
    """The confusions among the names that are confused most."""

    rows: list[str]
    columns: list[str]
    counts: dict[tuple[str, str], int]
    total: int

    @property
    def shown(self) -> int:
        return sum(self.counts.get((row, column), 0) for row in self.rows for column in self.columns)


def to_html(report: Report, *, title: str = "") -> str:
    pages = Environment(
        loader=PackageLoader("reibun.evaluation", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters["percent"] = percent
    return pages.get_template("page.html").render(
        title=title,
        report=report,
        errors=report.errors[:_ERRORS_SHOWN],
        intent_matrix=_matrix(report.intent_confusions),
        label_matrix=_matrix(report.label_confusions),
    )


def _matrix(confusions: list[Confusion]) -> _Matrix:
    rows: Counter[str] = Counter()
    columns: Counter[str] = Counter()
    for confusion in confusions:
        rows[confusion.annotated] += confusion.count
        columns[confusion.found] += confusion.count
    return _Matrix(
        [name for name, _ in rows.most_common(_MATRIX_SIZE)],
        [name for name, _ in columns.most_common(_MATRIX_SIZE)],
        {(each.annotated, each.found): each.count for each in confusions},
        rows.total(),
    )
