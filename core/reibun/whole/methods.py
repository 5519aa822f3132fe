"""The methods `sentence`, `continuous` and `segmented`.

Shirotsuka and Murakami, "An Example-based Approach to Semantic Information Extraction from Japanese
Spontaneous Speech", section 3. `docs/paper-methods.md` says what the paper leaves open, and what was chosen.
"""

from collections.abc import Collection, Iterable, Sequence

from reibun.alignment import Alignment
from reibun.distance import WordDistance
from reibun.examples import Example
from reibun.fields import Method
from reibun.tokens import Tokens
from reibun.whole.reading import Reading
from reibun.whole.store import Store


class WholeExamples:
    """Aligns an input with one whole example, a chain of them, or a chain of their simple sentences.

    Answers depend on the examples alone, not on the order of edits. Not safe for threads.
    """

    def __init__(self, examples: Iterable[Example], distance: WordDistance) -> None:
        """The penalties are those of `distance`, and the lists' phrases come with each input."""
        self._store = Store(examples, distance)

    def add(self, example: Example) -> None:
        """Store an example, in place of any with its id."""
        self.remove(example)
        self._store.add(example)

    def remove(self, example: Example) -> None:
        self._store.remove(example)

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
        if not tokens.words or self._store.is_empty:
            return Alignment([], matches=[] if explain else None)
        reading = Reading(self._store, tokens, method, listed, allowed_intents, expected or ())
        return reading.alignment(explain=explain)
