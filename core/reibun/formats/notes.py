"""The report of an import or an export."""

from reibun.errors import Fault


class Notes:
    """Remarks, each of which is given once: with its first place, and how often it applies."""

    def __init__(self) -> None:
        self._found: dict[str, tuple[int | None, int]] = {}

    def add(self, message: str, line: int | None = None) -> None:
        first_line, count = self._found.get(message, (line, 0))
        self._found[message] = first_line, count + 1

    def leave_out(self, what: str, line: int | None = None) -> None:
        self.add(f"Not carried over: {what}.", line)

    def to_list(self) -> list[Fault]:
        return [
            Fault(message if count == 1 else f"{message} ({count:,} times)", line)
            for message, (line, count) in self._found.items()
        ]


def quoted(text: str, length: int = 60) -> str:
    """A user's text, short enough for a message."""
    return repr(text if len(text) <= length else text[: length - 1] + "…")
