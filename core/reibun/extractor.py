"""The library's entry point: examples in, results out."""

import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from os import PathLike
from types import MappingProxyType
from typing import Any, Self

from pydantic import ValidationError

from reibun.bulk import in_bulk
from reibun.encoder import Encoder, encoder_for
from reibun.engine import Engine, value_count
from reibun.entities import EntityType, EntityTypeLike, as_entities
from reibun.errors import InvalidDataError, InvalidRequestError, faults_of
from reibun.examples import Example, ExampleLike, as_example
from reibun.fields import Method
from reibun.requests import WITHOUT_CONTEXT, Hypothesis, Request, is_plain_text
from reibun.results import Result
from reibun.saving import File, load_state, save_state
from reibun.settings import Settings
from reibun.store import ExampleStore
from reibun.thesaurus import Thesaurus
from reibun.tokens import tokenize

SMALL = 500
"""The most examples of a project that is rebuilt after every edit."""
_SMALL_LISTS = 5_000

_CONTEXT = "nbest", "expected", "allowed_intents", "entities", "now", "timezone", "method"
_NO_CONTEXT = (None,) * len(_CONTEXT)
_validate_request = Request.__pydantic_validator__.validate_python

_Path = str | PathLike[str]


class Extractor:
    """Extracts intents and semantic features by aligning utterances with stored examples.

    It answers from a base, which is built from content alone, plus the edits made since. The same base and
    the same edits give the same answers. Any thread may call any method.
    """

    def __init__(
        self,
        examples: Iterable[ExampleLike] = (),
        *,
        entities: Mapping[str, EntityTypeLike] | None = None,
        thesaurus: Thesaurus | Sequence[Any] | Mapping[str, Any] | None = None,
        settings: Settings | None = None,
        language: str | None = None,
        encoder: _Path | None = None,
    ) -> None:
        self.settings = _with_language(settings or Settings(), language)
        self._examples = ExampleStore()
        # Edits change lists in place, so callers never hold the ones that are in use.
        self._entities = {name: _copy_of(entity) for name, entity in as_entities(entities or {}).items()}
        self._shown_entities: dict[str, EntityType] = {}
        self._thesaurus = _as_thesaurus(thesaurus)
        self._encoder = _as_encoder(encoder)
        self._lock, self._indexing = threading.RLock(), threading.Lock()
        self._engine: Engine | None = self._built(map(as_example, examples))
        self.pending_edits = 0
        """The edits that were applied on top of the base."""

    @classmethod
    def from_file(
        cls,
        path: _Path,
        *,
        entities: _Path | Mapping[str, EntityTypeLike] | None = None,
        thesaurus: _Path | Thesaurus | None = None,
        language: str | None = None,
        settings: Settings | None = None,
        encoder: _Path | None = None,
    ) -> Self:
        """From a file in any format that Reibun reads. Lists and a thesaurus may come from files too."""
        from reibun.formats import read_path

        dataset = read_path(path, kind="examples", language=language)
        if isinstance(entities, str | PathLike):
            entities = read_path(entities, kind="entities").entities
        dataset.add_entities(as_entities(entities or {}))
        if isinstance(thesaurus, str | PathLike):
            thesaurus = read_path(thesaurus, kind="thesaurus").thesaurus
        return cls(
            dataset.examples,
            entities=dataset.entities,
            thesaurus=thesaurus or dataset.thesaurus,
            settings=settings or dataset.settings_with(),
            language=language,
            encoder=encoder,
        )

    @classmethod
    def load(cls, file: File, *, encoder: _Path | None = None) -> Self:
        """What `save` wrote, given the same encoder. Raises `StaleBaseError` if it has to be built again."""
        extractor = cls.__new__(cls)
        vars(extractor).update(load_state(file, _as_encoder(encoder)))
        extractor._lock, extractor._indexing = threading.RLock(), threading.Lock()
        return extractor

    def save(self, file: File) -> None:
        """Write the content, the base and the edits since, as a cache that only this version can load."""
        with self._lock:
            self._ready()
            state: dict[str, Any] = {**vars(self), "_lock": None, "_indexing": None, "_shown_entities": {}}
            save_state(state, file, self.settings, self._encoder)

    @property
    def examples(self) -> Mapping[str, Example]:
        """By id."""
        return MappingProxyType(self._examples)

    @property
    def entities(self) -> Mapping[str, EntityType]:
        """As they are now. Later edits leave them alone."""
        with self._lock:
            shown = self._shown_entities
            self._shown_entities = {
                name: shown.get(name) or _copy_of(own) for name, own in self._entities.items()
            }
            return MappingProxyType(dict(self._shown_entities))

    @property
    def thesaurus(self) -> Thesaurus | None:
        return self._thesaurus

    @property
    def is_small(self) -> bool:
        """Whether an edit makes a rebuild due, so that answers depend on the content alone."""
        return len(self._examples) <= SMALL and value_count(self._entities) <= _SMALL_LISTS

    def extract(
        self,
        text: str | None = None,
        *,
        nbest: Sequence[Hypothesis | Mapping[str, Any]] | None = None,
        expected: Sequence[str] | None = None,
        allowed_intents: Sequence[str] | None = None,
        entities: Mapping[str, EntityTypeLike] | None = None,
        now: datetime | str | None = None,
        timezone: str | None = None,
        method: Method | None = None,
        explain: bool = False,
    ) -> Result:
        """Understand one utterance. `Request` describes the arguments."""
        context = nbest, expected, allowed_intents, entities, now, timezone, method
        if context == _NO_CONTEXT and not explain and is_plain_text(text):
            with self._lock:
                return self._ready().answer_tokens(tokenize(text), WITHOUT_CONTEXT)
        fields = dict(zip(_CONTEXT, context, strict=True), text=text, explain=explain)
        try:
            request = _validate_request(fields)
        except ValidationError as error:
            raise InvalidRequestError("\n".join(map(str, faults_of(error)))) from None
        return self.answer(request)

    def answer(self, request: Request) -> Result:
        if request.method:
            self._index_for(request.method)
        with self._lock:
            return self._ready().answer(request)

    def add(self, example: ExampleLike) -> Example:
        """Store an example, in place of any with the same normalised text and `expected`."""
        example = as_example(example)
        with self._editing() as engine:
            replaced = self._examples.get(example.id)
            self._examples.put(example)
            if engine and replaced:
                engine.remove(replaced)
            if engine:
                engine.add(example)
        return example

    def remove(self, example_id: str) -> bool:
        """Delete an example, and say whether it was there."""
        with self._lock:
            if example_id not in self._examples:
                return False
            with self._editing() as engine:
                example = self._examples.pop(example_id)
                if engine:
                    engine.remove(example)
            return True

    def set_entity(self, name: str, entity: EntityTypeLike | None) -> None:
        """Replace an entity type, or delete it with None."""
        ((name, checked),) = as_entities({name: {} if entity is None else entity}).items()
        with self._editing() as engine:
            self._shown_entities.pop(name, None)
            if entity is None:
                self._entities.pop(name, None)
            else:
                self._entities[name] = _copy_of(checked)
            if engine:
                engine.set_entity(name)

    def add_values(self, name: str, values: Mapping[str, Sequence[str]]) -> None:
        """Add values to a list, or replace their synonyms. The list is created if it is new."""
        ((name, added),) = as_entities({name: {"values": values}}).items()
        with self._editing() as engine:
            self._shown_entities.pop(name, None)
            is_new = name not in self._entities
            self._entities.setdefault(name, added).values.update(added.values)
            if engine and is_new:
                engine.set_entity(name)
            elif engine:
                engine.add_values(name, added.values)

    def remove_values(self, name: str, values: Iterable[str]) -> None:
        with self._lock:
            if entity := self._entities.get(name):
                removed = list(values)
                with self._editing() as engine:
                    self._shown_entities.pop(name, None)
                    for value in removed:
                        entity.values.pop(value, None)
                    if engine:
                        engine.remove_values(name, removed)

    def set_thesaurus(self, thesaurus: Thesaurus | Sequence[Any] | Mapping[str, Any] | None) -> None:
        checked = _as_thesaurus(thesaurus)
        with self._editing() as engine:
            self._thesaurus = checked
            if engine:
                engine.set_thesaurus(checked)

    def prepare(self) -> None:
        """Do now any rebuild that is due, instead of in the next request."""
        with self._lock:
            self._ready()

    def rebuild(self) -> None:
        """Make a new base of the present content. Answers then no longer depend on the order of edits."""
        with self._lock:
            self._engine = None
            self._ready()

    def _index_for(self, method: Method) -> None:
        """Make a method's index outside the lock, so that other requests and edits go on meanwhile."""
        with self._lock:
            if self._ready().whole.is_ready_for(method):
                return
        with self._indexing:
            with self._lock:
                whole = self._ready().whole
                if whole.is_ready_for(method):
                    return
                examples = self._examples.copy()
            index = whole.index(method, examples)
            with self._lock:
                # After a rebuild or a new thesaurus, the request makes its index under the lock.
                if self._ready().whole is whole:
                    whole.adopt(index, examples)

    def _ready(self) -> Engine:
        if self._engine is None:
            self._engine, self.pending_edits = self._built(), 0
        return self._engine

    @in_bulk()
    def _built(self, arriving: Iterable[Example] = ()) -> Engine:
        return Engine(self._examples, self._entities, self._thesaurus, self.settings, self._encoder, arriving)

    @contextmanager
    def _editing(self) -> Iterator[Engine | None]:
        """The engine that an edit has to be applied to, or None where the edit makes a rebuild due.

        Whether a request came between two edits must make no difference, so a project that has outgrown
        being small, or whose edits outnumber its base, is rebuilt here and not at the next request.
        """
        with self._lock:
            if self.is_small or self.pending_edits >= max(self._ready().base_size, SMALL):
                self._engine = None
            engine = None if self.is_small else self._ready()
            yield engine
            self.pending_edits += engine is not None
            if self.is_small:
                self._engine = None


def _copy_of(entity: EntityType) -> EntityType:
    return entity.model_copy(update={"values": dict(entity.values)})


def _as_encoder(name: _Path | None) -> Encoder | None:
    return None if name is None else encoder_for(str(name))


def _as_thesaurus(given: Thesaurus | Sequence[Any] | Mapping[str, Any] | None) -> Thesaurus | None:
    return given if given is None or isinstance(given, Thesaurus) else Thesaurus.from_tree(given)


def _with_language(settings: Settings, language: str | None) -> Settings:
    try:
        return Settings.model_validate({**dict(settings), "language": language}) if language else settings
    except ValidationError as error:
        raise InvalidDataError(faults_of(error)) from None
