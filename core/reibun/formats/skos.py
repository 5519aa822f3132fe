"""SKOS in Turtle, N-Triples or RDF/XML. A concept is a category, and its labels are its words."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from reibun.errors import Fault, InvalidDataError
from reibun.formats.collector import Collector
from reibun.formats.foreign import choose_language
from reibun.formats.notes import Notes
from reibun.formats.source import Source
from reibun.limits import MAX_NAME_LENGTH, MAX_THESAURUS_DEPTH
from reibun.thesaurus import Row

if TYPE_CHECKING:
    from rdflib import Graph

_MOST_PARENTS = 20
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_LEFT_OUT = ("related", "exactMatch", "closeMatch", "member", "definition", "scopeNote", "notation")


def read(source: Source, found: Collector) -> None:
    from rdflib import RDF, SKOS

    graph = _parsed(source)
    links = {*graph.subject_objects(SKOS.narrower), *((b, a) for a, b in graph.subject_objects(SKOS.broader))}
    labels = list(_labels(graph))
    others = {
        each for kind in (SKOS.ConceptScheme, SKOS.Collection) for each in graph.subjects(RDF.type, kind)
    }
    words = _in_one_language([label for label in labels if label[0] not in others], found)
    concepts = {*words, *graph.subjects(RDF.type, SKOS.Concept), *(each for link in links for each in link)}
    for concept in concepts - words.keys():
        found.notes.add("A concept has no label in the language, and is a category without words.")
        words[concept] = []
    found.add_thesaurus(_Tree(words, links, found.notes).rows())
    for name in _LEFT_OUT:
        if (None, SKOS[name], None) in graph:
            found.notes.leave_out(f"skos:{name}")


def _parsed(source: Source) -> "Graph":
    from defusedxml import ElementTree
    from rdflib import Graph

    is_xml = re.match(r"\s*<(\?xml|!DOCTYPE|!--|(\w+:)?RDF\s)", source.text) is not None
    text = "\n".join(line for _, line in source.lines())
    try:
        if is_xml:
            # Refuses entities, which could name a file or grow without bound.
            ElementTree.fromstring(text)
        # Neither of these two parsers fetches anything, unlike that of JSON-LD.
        return Graph().parse(
            data=text, format="xml" if is_xml else "turtle", publicID="https://skos.invalid/"
        )
    except Exception as error:  # rdflib's parsers raise all kinds, AssertionError and IndexError included.
        line = getattr(error, "lines", None)
        cause = getattr(error, "_why", None) or type(error).__name__
        message = f"This is not valid {'RDF/XML without entities' if is_xml else 'Turtle'}: {cause}."
        raise InvalidDataError([Fault(message, None if line is None else line + 1)]) from None


def _labels(graph: "Graph") -> Iterator[tuple[Any, str, str]]:
    """Each label's concept, text and language, the preferred ones first."""
    from rdflib import SKOS, Literal, Namespace

    extension = Namespace("http://www.w3.org/2008/05/skos-xl#")
    for kind in _LABELS:
        pairs = [
            *graph.subject_objects(SKOS[kind]),
            *graph.subject_objects(extension[kind] / extension.literalForm),
        ]
        for concept, label in sorted(pairs, key=lambda pair: str(pair[1])):
            if isinstance(label, Literal) and label.strip():
                yield concept, str(label).strip(), (label.language or "").lower()


def _in_one_language(labels: list[tuple[Any, str, str]], found: Collector) -> dict[Any, list[str]]:
    counts = Counter(language for _, _, language in labels if language)
    ranked = sorted(counts, key=lambda language: (language != "en", -counts[language], language))
    chosen = choose_language(ranked, found) if ranked else ""
    words: dict[Any, list[str]] = {}
    for concept, text, language in labels:
        if language in ("", chosen):
            words.setdefault(concept, []).append(text)
    return words


class _Tree:
    """Makes a tree of the graph. A branch goes under its highest parent, and its top words under all."""

    def __init__(self, words: dict[Any, list[str]], links: set[tuple[Any, Any]], notes: Notes) -> None:
        self._words, self._notes = words, notes
        self._children: dict[Any, list[Any]] = {}
        self._below = {child for parent, child in links if parent != child}
        for parent, child in sorted(links, key=lambda link: self._order(link[1])):
            if parent != child:
                self._children.setdefault(parent, []).append(child)
        self._placed: Counter[Any] = Counter()
        self._names: Counter[tuple[str, ...]] = Counter()

    def rows(self) -> Iterator[Row]:
        concepts = sorted(self._words, key=self._order)
        yield from self._branches([concept for concept in concepts if concept not in self._below])
        for concept in concepts:
            if concept not in self._placed:
                self._notes.add("Concepts are broader than each other in a circle, which is cut.")
                yield from self._branches([concept])

    def _branches(self, roots: list[Any]) -> Iterator[Row]:
        pending: deque[tuple[Any, tuple[str, ...]]] = deque((root, ()) for root in roots)
        while pending:
            concept, above = pending.popleft()
            self._placed[concept] += 1
            if self._placed[concept] > _MOST_PARENTS:
                self._notes.leave_out(f"a concept's parent after its first {_MOST_PARENTS}")
                continue
            path = self._path(concept, above)
            yield from ((path, word) for word in (None, *self._words[concept]))
            if self._placed[concept] == 1:
                pending.extend((child, path) for child in self._children.get(concept, ()))
            elif concept in self._children:
                self._notes.add("A concept has several parents, and its narrower ones are under only one.")

    def _path(self, concept: Any, above: tuple[str, ...]) -> tuple[str, ...]:
        if len(above) == MAX_THESAURUS_DEPTH:
            self._notes.add(f"A concept below layer {MAX_THESAURUS_DEPTH} is merged with its parent.")
            return above
        name = self._order(concept)[0][: MAX_NAME_LENGTH - 10]
        self._names[*above, name] += 1
        count = self._names[*above, name]
        return (*above, name if count == 1 else f"{name} ({count})")

    def _order(self, concept: Any) -> tuple[str, str]:
        words = self._words[concept]
        return words[0] if words else re.split("[/#]", str(concept).rstrip("/#"))[-1] or "concept", str(
            concept
        )
