"""The methods `sentence`, `continuous` and `segmented`.

Shirotsuka and Murakami, "An Example-based Approach to Semantic Information Extraction from Japanese
Spontaneous Speech", section 3. `docs/paper-methods.md` says what the paper leaves open, and what was chosen.
"""

import threading
from collections.abc import Collection, Iterable, Mapping, Sequence

from reibun.alignment import Alignment
from reibun.distance import WordDistance
from reibun.entities import EntityType
from reibun.examples import Example
from reibun.fields import Method
from reibun.settings import Settings
from reibun.tokens import Tokens
from reibun.whole.reading import Reading
from reibun.whole.store import Store


class WholeExamples:
    """Aligns an input with one whole example, a chain of them, or a chain of their simple sentences.

    Nothing is built before the first input. Answers depend on the examples alone, not on the order of
    edits. Any thread may call any method.
    """

    def __init__(
        self,
        examples: Iterable[Example] | Mapping[str, Example],
        entities: Mapping[str, EntityType],
        distance: WordDistance,
        settings: Settings,
    ) -> None:
        given = examples.values() if isinstance(examples, Mapping) else examples
        self._examples = {example.id: example for example in given}
        self._distance = (
            distance if distance.settings == settings else WordDistance(distance.thesaurus, settings)
        )
        self._store: Store | None = None
        self._lock = threading.Lock()

    def add(self, example: Example) -> None:
        """Store an example, in place of any with its id."""
        with self._lock:
            self._forget(example)
            self._examples[example.id] = example
            if self._store:
                self._store.add(example)

    def remove(self, example: Example) -> None:
        with self._lock:
            self._forget(example)

    def align(
        self,
        tokens: Tokens,
        method: Method,
        *,
        listed: Sequence[tuple[int, int, str]] = (),
        allowed_intents: Collection[str] | None = None,
        expected: Collection[str] | None = None,
        explain: bool = False,
    ) -> Alignment:
        """`listed` holds ranges of tokens that an entity list has, each with its type."""
        with self._lock:
            self._store = self._store or Store(self._examples.values(), self._distance)
            if not tokens.words or self._store.is_empty:
                return Alignment([], matches=[] if explain else None)
            reading = Reading(self._store, tokens, method, listed, allowed_intents, expected or ())
        return reading.alignment(explain=explain)

    def _forget(self, example: Example) -> None:
        if self._examples.pop(example.id, None) and self._store:
            self._store.remove(example)
            if self._store.is_wasteful:
                self._store = None
