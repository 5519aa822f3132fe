"""The methods `sentence`, `continuous` and `segmented`.

Shirotsuka and Murakami, "An Example-based Approach to Semantic Information Extraction from Japanese
Spontaneous Speech", section 3. `docs/paper-methods.md` says what the paper leaves open, and what was chosen.
"""

from collections.abc import Collection, Sequence

from reibun.alignment import Alignment
from reibun.distance import WordDistance
from reibun.examples import Example
from reibun.fields import Method
from reibun.store import ExampleStore
from reibun.tokens import Tokens
from reibun.whole.reading import Reading
from reibun.whole.store import Store


class WholeExamples:
    """Aligns an input with one whole example, a chain of them, or a chain of their simple sentences.

    Answers depend on the examples alone, not on the order of edits. Not safe for threads.
    """

    def __init__(self, examples: ExampleStore, distance: WordDistance) -> None:
        """`examples` are the caller's, who reports each change. They are indexed at a method's first use.

        The penalties are those of `distance`, and the lists' phrases come with each input.
        """
        self._examples, self._distance = examples, distance
        self._stores: dict[bool, Store] = {}
        """By whether they are segmented."""

    def add(self, example: Example) -> None:
        for store in self._stores.values():
            store.add([example])

    def remove(self, example: Example) -> None:
        """Take out an example that was added."""
        for store in list(self._stores.values()):
            store.remove(example)
            if store.is_wasteful:
                del self._stores[store.segmented]

    def is_ready_for(self, method: Method) -> bool:
        return method == "fragment" or (method == "segmented") in self._stores

    def prepare(self, method: Method) -> None:
        if not self.is_ready_for(method):
            self.adopt(self.index(method, self._examples), self._examples)

    def only_for(self, method: Method) -> "WholeExamples":
        """A view without the indexes of other methods."""
        view = WholeExamples(self._examples, self._distance)
        if method != "fragment":
            view._stores = {key: each for key, each in self._stores.items() if key == (method == "segmented")}
        return view

    def index(self, method: Method, examples: ExampleStore) -> Store:
        """The slow part of `prepare`. Given a copy of the examples, it may run beside any other call."""
        store = Store(self._examples, self._distance, segmented=method == "segmented")
        store.add(examples.values())
        return store

    def adopt(self, store: Store, indexed: ExampleStore) -> None:
        """Put an index to use, with the edits that were made since its examples were copied."""
        for example in indexed.missing_from(self._examples):
            store.remove(example)
        store.add(self._examples.missing_from(indexed))
        self._stores[store.segmented] = store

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
        self.prepare(method)
        store = self._stores[method == "segmented"]
        if not tokens.words or not store.shelf.example_count:
            return Alignment([], matches=[] if explain else None)
        reading = Reading(store, tokens, method, listed, allowed_intents, expected or ())
        return reading.alignment(explain=explain)
