"""A project's examples, kept as bytes. As objects they would take ten times the memory."""

import marshal
from collections.abc import Iterator, Mapping
from typing import Any

from reibun.examples import Example, majority

_dump = Example.__pydantic_serializer__.to_python


class ExampleStore(Mapping[str, Example]):
    """By id. Each look-up makes a new object."""

    def __init__(self) -> None:
        self._records: dict[str, bytes] = {}
        self._rivals: dict[str, list[bytes]] = {}

    def __getitem__(self, key: str) -> Example:
        return _example(key, self._records[key])

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    def __contains__(self, key: object) -> bool:
        return key in self._records

    def get(self, key: str, default: Any = None) -> Any:
        record = self._records.get(key)
        return default if record is None else _example(key, record)

    def put(self, example: Example) -> None:
        self._records[example.id] = _record(example)

    def pop(self, key: str) -> Example:
        return _example(key, self._records.pop(key))

    def copy(self) -> "ExampleStore":
        """It shares the records, and so is quickly made."""
        copy = ExampleStore()
        copy._records = self._records.copy()
        return copy

    def missing_from(self, other: "ExampleStore") -> list[Example]:
        """The examples that another store lacks, or has in another form."""
        theirs = other._records
        return [_example(key, own) for key, own in self._records.items() if theirs.get(key) != own]

    def offer(self, key: str, example: Example) -> bool:
        """Store an example if it is the first with its id, and say so. Others wait for `settle`."""
        record = _record(example)
        if key in self._records:
            self._rivals.setdefault(key, []).append(record)
            return False
        self._records[key] = record
        return True

    def settle(self) -> list[tuple[Example, Example]]:
        """Choose among rivals, and order the examples by id. Return each that was replaced, and by what."""
        changes = []
        while self._rivals:
            key, others = self._rivals.popitem()
            first = self[key]
            winner = majority([first, *(_example(key, record) for record in others)])
            if winner is not first:
                self.put(winner)
                changes.append((first, winner))
        self._records = {key: self._records[key] for key in sorted(self._records)}
        return changes


def _record(example: Example) -> bytes:
    """Not JSON, which can't hold all that metadata may."""
    return marshal.dumps(_dump(example, exclude_unset=True))


def _example(key: str, record: bytes) -> Example:
    example = Example.model_validate(marshal.loads(record))
    vars(example)["id"] = key
    return example
