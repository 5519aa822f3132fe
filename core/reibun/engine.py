"""Answers requests from one base and the edits since: text → tokens → alignment → values → result."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from reibun.alignment import Alignment
from reibun.distance import WordDistance
from reibun.encoder import Encoder
from reibun.entities import EntityType
from reibun.examples import Example, example_id
from reibun.fragment.drafts import Drafts
from reibun.fragment.inventory import outline_of
from reibun.fragment.matcher import align
from reibun.fragment.model import Model
from reibun.nbest.choice import best_of
from reibun.nbest.claims import Claim, claims_of
from reibun.nbest.guesses import Guess, Understood, guesses_of
from reibun.nbest.priors import Priors
from reibun.phrases import PhraseBook
from reibun.recall import completed, is_complete, stored_example, stored_match
from reibun.replies import as_reply
from reibun.requests import Request
from reibun.results import Result
from reibun.settings import Settings
from reibun.speech import cue_finder_for
from reibun.speech.replies import replies_for
from reibun.store import ExampleStore
from reibun.thesaurus import Thesaurus
from reibun.tokens import Tokens, tokenize
from reibun.whole import WholeExamples

_VALUES_PER_EXAMPLE = 20


class Engine:
    """Not safe for threads. `examples` and `entities` are the caller's, who changes them before each edit."""

    def __init__(
        self,
        examples: ExampleStore,
        entities: Mapping[str, EntityType],
        thesaurus: Thesaurus | None,
        settings: Settings,
        encoder: Encoder | None,
        arriving: Iterable[Example] = (),
    ) -> None:
        """`arriving` examples join `examples` while the base is built. Only one of them is held at a time."""
        self._examples, self._entities, self._settings = examples, entities, settings
        self._distance = WordDistance(thesaurus, settings)
        drafts = Drafts(cue_finder_for(settings.base_language))
        self._book = PhraseBook(_drafted(examples, arriving, drafts), entities, self._distance, settings)
        for loser, winner in examples.settle():
            self._book.remove(loser)
            self._book.add(winner)
            drafts.add(winner.id, winner, tokenize(winner.text))
        self.base_size = len(examples) + value_count(entities) // _VALUES_PER_EXAMPLE
        """The work of this build, in examples."""
        self._model = Model(
            drafts, examples, entities, self._book, self._distance.thesaurus, settings, encoder
        )
        self._priors = Priors(drafts.outlines)
        self._renew_whole()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"whole": self.whole.only_for(self._settings.method)}

    def answer(self, request: Request) -> Result:
        if request.nbest:
            return best_of(*self.weigh_hypotheses(request))
        return self.answer_tokens(tokenize(request.text or ""), request)

    def weigh_hypotheses(self, request: Request) -> tuple[list[Guess], dict[str, Claim]]:
        expected = request.expected or ()
        guesses = guesses_of(
            request.nbest or (), expected, self._priors, lambda text: self._understand(text, request)
        )
        return guesses, claims_of(guesses, expected, self._priors)

    def answer_tokens(self, tokens: Tokens, request: Request, alignment: Alignment | None = None) -> Result:
        """`request` gives only the context."""
        if not tokens.words:
            return Result(tokens.text, [], [], [], matches=[] if request.explain else None)
        stored = stored_example(self._examples, tokens.words, request)
        if stored is None:
            result = self._book.resolve(tokens, alignment or self._align(tokens, request), request)
            return result if result.spans else self._as_reply(result, tokens, request)
        result = self._book.recall(tokens, stored, request)
        if request.explain:
            result.matches = [stored_match(tokens, stored, result)]
        if is_complete(stored):
            return result
        return completed(
            result, stored, self._book.resolve(tokens, alignment or self._align(tokens, request), request)
        )

    def add(self, example: Example) -> None:
        self._book.add(example)
        self._model.add(example)
        self._priors.count(outline_of(example), 1)
        self.whole.add(example)

    def remove(self, example: Example) -> None:
        self._book.remove(example)
        self._model.remove(example)
        self._priors.count(outline_of(example), -1)
        self.whole.remove(example)

    def set_entity(self, name: str) -> None:
        self._book.set_entity(name, self._entities.get(name))
        self._model.inventory.refresh()

    def add_values(self, name: str, values: Mapping[str, Iterable[str]]) -> None:
        self._book.add_values(name, values)

    def remove_values(self, name: str, values: Iterable[str]) -> None:
        self._book.remove_values(name, values)

    def set_thesaurus(self, thesaurus: Thesaurus | None) -> None:
        self._distance = WordDistance(thesaurus, self._settings)
        self._book.set_distance(self._distance)
        self._model.set_thesaurus(self._distance.thesaurus)
        self._renew_whole()

    def _as_reply(self, result: Result, tokens: Tokens, request: Request) -> Result:
        is_fragment = (request.method or self._settings.method) == "fragment"
        replies = replies_for(self._settings.base_language)
        return as_reply(result, tokens, request, self._examples, replies) if is_fragment else result

    def _renew_whole(self) -> None:
        """A whole-example method indexes the examples at its first use. The project's own must not wait."""
        self.whole = WholeExamples(self._examples, self._distance)
        self.whole.prepare(self._settings.method)

    def _understand(self, text: str, request: Request) -> Understood:
        tokens = tokenize(text)
        alignment = self._align(tokens, request) if tokens.words else Alignment([])
        is_stored = example_id(tokens.words, set(request.expected or ())) in self._examples
        return Understood(self.answer_tokens(tokens, request, alignment), alignment, tokens.words, is_stored)

    def _align(self, tokens: Tokens, request: Request) -> Alignment:
        method = request.method or self._settings.method
        if method == "fragment":
            return align(self._model, tokens, request, self._examples)
        return self.whole.align(
            tokens,
            method,
            listed=self._book.listed(tokens, request.entities),
            allowed_intents=request.allowed_intents,
            expected=request.expected,
            explain=request.explain,
        )


def value_count(entities: Mapping[str, EntityType]) -> int:
    # Of a copy, since `Extractor.is_small` doesn't wait for an edit in another thread.
    return sum(len(entity.values) for entity in list(entities.values()))


def _drafted(stored: ExampleStore, arriving: Iterable[Example], drafts: Drafts) -> Iterator[Example]:
    """The stored examples and the first arrival with each id, each drafted on its way to the phrase book."""
    for key, example in stored.items():
        drafts.add(key, example, tokenize(example.text))
        yield example
    for example in arriving:
        tokens = tokenize(example.text)
        key = example_id(tokens.words, example.expected)
        if stored.offer(key, example):
            drafts.add(key, example, tokens)
            yield example
