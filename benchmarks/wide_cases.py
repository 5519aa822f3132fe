"""What `benchmarks.wide` times. A case takes a size, and yields each of its rows' name and seconds."""

import functools
import itertools
import random
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, get_args

from benchmarks import data, varied
from benchmarks.data import Row
from benchmarks.speed import latencies, seconds
from reibun import Extractor, formats
from reibun.bootstrap import bootstrap
from reibun.checks import check_examples
from reibun.dataset import Dataset
from reibun.entities import as_entities
from reibun.evaluation import evaluate
from reibun.examples import as_example, settle
from reibun.fields import Method
from reibun.suggest import suggest_thesaurus
from reibun.thesaurus import Thesaurus

Rows = Iterator[tuple[str, float]]

_METHODS = get_args(Method)
_REQUESTS = 150
_WARMING = 50
_EXAMPLES = 3_000
"""In the cases where something else grows."""


class Case(NamedTuple):
    size: int
    unit: str
    run: Callable[[int], Rows]


def _texts(seed: int = 1, intents: int | None = None) -> Iterator[str]:
    """Utterances that no example is."""
    return (row["text"] for row in varied.examples(10**9, intents=intents, seed=seed))


def _median(call: Callable[[Any], Any], inputs: Iterable[Any], count: int = _REQUESTS) -> float:
    return statistics.median(latencies(call, list(itertools.islice(inputs, count))))


def _built(examples: Iterable[Row], **options: Any) -> tuple[float, Extractor]:
    rows = list(examples)
    return seconds(lambda: Extractor(rows, **options))


def _by_method(extractor: Extractor, texts: Iterator[str], count: int = _REQUESTS) -> Rows:
    for method in _METHODS:
        extract = functools.partial(extractor.extract, method=method)
        _median(extract, texts, min(count, _WARMING))
        yield f"`{method}`", _median(extract, texts, count)


def _names(count: int, seed: int = 0) -> list[str]:
    """Different names of one to three words, in which invented words meet real ones."""
    chance = random.Random(seed)
    words = sorted({word for text in itertools.islice(_texts(2), 5_000) for word in text.split()})
    numbers = chance.sample(range(50_000_000), count)
    return [" ".join([varied.invented(each), *chance.sample(words, chance.randrange(3))]) for each in numbers]


def methods(size: int) -> Rows:
    building, extractor = _built(varied.examples(size))
    yield "build", building
    texts = _texts()
    first = functools.partial(extractor.extract, next(texts))
    yield "first request by `sentence`", seconds(lambda: first(method="sentence"))[0]
    with ThreadPoolExecutor(1) as pool:
        indexing = pool.submit(seconds, lambda: first(method="segmented"))
        meanwhile = [seconds(lambda: extractor.extract(next(texts)))[0]]
        while not indexing.done():
            meanwhile.append(seconds(lambda: extractor.extract(next(texts)))[0])
            time.sleep(0.005)
    yield "first request by `segmented`", indexing.result()[0]
    yield "the slowest other request meanwhile", max(meanwhile)
    yield from _by_method(extractor, texts)
    for method in _METHODS:
        explain = functools.partial(extractor.extract, method=method, explain=True)
        yield f"`{method}` with `explain`", _median(explain, texts, 50)
    yield "add an example", _median(extractor.add, varied.examples(100, seed=3))


def length(size: int) -> Rows:
    words = (word for text in _texts() for word in text.split())
    texts = (" ".join(itertools.islice(words, size)) for _ in itertools.count())
    _, extractor = _built(varied.examples(10_000))
    yield from _by_method(extractor, texts, 20)
    yield "`fragment` with `explain`", _median(functools.partial(extractor.extract, explain=True), texts, 20)


def nbest(size: int) -> Rows:
    chance = random.Random(0)
    words = [word for text in itertools.islice(_texts(2), 500) for word in text.split()]

    def misheard(text: str) -> Row:
        said = text.split()
        said[chance.randrange(len(said))] = chance.choice(words)
        return {"text": " ".join(said)}

    _, extractor = _built(varied.examples(_EXAMPLES))
    lists = ([misheard(text) for _ in range(size)] for text in _texts())
    yield "`extract`", _median(lambda hypotheses: extractor.extract(nbest=hypotheses), lists)


def request_lists(size: int) -> Rows:
    _, extractor = _built(varied.examples(_EXAMPLES))
    chance, names = random.Random(0), _names(20 * size)

    def play(artists: list[str]) -> None:
        extractor.extract(f"play something by {chance.choice(artists)}", entities={"artist": artists})

    yield "`extract`, a new list each time", _median(play, (chance.sample(names, size) for _ in range(50)))
    yield "`extract`, the same list", _median(play, [names[:size]] * 50)


def values(size: int) -> Rows:
    for name, labels in (("restaurants8k", ("date", "time", "people")), ("snips", ("timeRange",))):
        rows = data.examples(name, "train")
        random.Random(0).shuffle(rows)
        _, extractor = _built(rows[:size])
        for label in labels:
            texts = (row["text"] for row in rows[size:] if any(s["label"] == label for s in row["spans"]))
            yield f"`extract` with a `{label}` of {name}", _median(extractor.extract, texts)


def japanese(size: int) -> Rows:
    rows = data.examples("massive_ja", "train")
    random.Random(0).shuffle(rows)
    Extractor(rows[:10], language="ja")
    building, extractor = _built(rows[:size], language="ja")
    yield "build", building
    yield from _by_method(extractor, (row["text"] for row in data.examples("massive_ja", "dev")))


def intents(size: int) -> Rows:
    building, extractor = _built(varied.examples(30 * size, intents=size))
    yield "build, with 30 examples each", building
    yield from _by_method(extractor, _texts(intents=size))
    yield "add an example", _median(extractor.add, varied.examples(100, intents=size, seed=3))


def big_list(size: int) -> Rows:
    names = _names(size + _REQUESTS)
    listed, new = names[:size], names[size:]
    validating, entities = seconds(lambda: as_entities({"artist": listed}))
    yield "validate", validating
    building, extractor = _built(varied.examples(_EXAMPLES), entities=entities)
    yield "build", building
    yield "`extract`", _median(extractor.extract, _texts())
    yield "`extract` with a listed name", _median(extractor.extract, (f"play {name}" for name in listed))
    misspelt = (f"play {name[:3]}{name[4:]}" for name in listed[_REQUESTS:])
    yield "`extract` with a misspelt one", _median(extractor.extract, misspelt)
    yield "add a value", _median(lambda name: extractor.add_values("artist", {name: []}), new, 20)
    writing, written = seconds(lambda: formats.write(Dataset(entities=entities), "entities"))
    yield "write the file", writing
    yield "read the file", seconds(lambda: formats.read(written, format="entities"))[0]


def many_lists(size: int) -> Rows:
    examples, names = list(varied.examples(_EXAMPLES)), _names(500 * size)
    labels = sorted({span["label"] for row in examples for span in row["spans"]})
    entities = {
        name: names[at::size] for at, name in enumerate([*labels, *map(varied.invented, range(size))][:size])
    }
    building, extractor = _built(examples, entities=entities)
    yield "build, with 500 values each", building
    yield "`extract`", _median(extractor.extract, _texts())


def thesaurus(size: int) -> Rows:
    chance = random.Random(0)
    used = {word for text in itertools.islice(_texts(2), size) for word in text.split() if word.isalpha()}
    words = [*sorted(used), *_names(size)][:size]
    chance.shuffle(words)
    rows = [(tuple(f"c{at // width}" for width in (4096, 512, 64, 8)), word) for at, word in enumerate(words)]
    indexing, tree = seconds(lambda: Thesaurus.from_rows(rows))
    yield "index", indexing
    building, extractor = _built(varied.examples(_EXAMPLES), thesaurus=tree)
    yield "build", building
    yield from _by_method(extractor, _texts())
    yield from _files(Dataset(thesaurus=tree), ("thesaurus", "thesaurus-csv"))


def _files(dataset: Dataset, names: Iterable[str]) -> Rows:
    for name in names:
        writing, written = seconds(functools.partial(formats.write, dataset, name))
        yield f"write `{name}`", writing
        yield f"read `{name}`", seconds(functools.partial(formats.read, written, format=name))[0]


def files(size: int) -> Rows:
    names = [name for name in formats.EXPORT_FORMATS if "examples" in formats.FORMATS[name].writes]
    examples = list(settle(map(as_example, varied.examples(size))).values())
    list(_files(Dataset(examples[:10]), names))  # The first use imports libraries.
    yield from _files(Dataset(examples), names)


def tools(size: int) -> Rows:
    examples = [as_example(row) for row in varied.examples(size)]
    _, extractor = _built(varied.examples(_EXAMPLES, seed=1))
    yield "evaluate", seconds(lambda: evaluate(extractor, examples))[0]
    yield "check", seconds(lambda: check_examples(examples))[0]
    yield "check, with five folds", seconds(lambda: check_examples(examples, Extractor))[0]
    yield "suggest a thesaurus", seconds(lambda: suggest_thesaurus(examples, {}, "en"))[0]


def bootstrapping(size: int) -> Rows:
    seeds = {"city": ["denver", "boston", "new york", "seattle"], "cuisine": ["thai", "italian", "greek"]}
    bootstrap(["fly to denver today", "fly to oslo today"], seeds)
    texts = list(itertools.islice(_texts(), size))
    growing, run = seconds(lambda: bootstrap(texts, seeds))
    yield "grow two lists", growing
    yield "label the corpus", seconds(lambda: list(run.labelled()))[0]


CASES = {
    "methods": Case(10_000, "examples", methods),
    "length": Case(20, "words in the utterance", length),
    "nbest": Case(5, "hypotheses", nbest),
    "request-lists": Case(100, "phrases", request_lists),
    "values": Case(500, "examples", values),
    "japanese": Case(1_000, "examples", japanese),
    "intents": Case(50, "intents", intents),
    "big-list": Case(100_000, "values", big_list),
    "many-lists": Case(20, "lists", many_lists),
    "thesaurus": Case(5_000, "words", thesaurus),
    "files": Case(2_000, "examples", files),
    "tools": Case(1_000, "examples", tools),
    "bootstrap": Case(5_000, "utterances", bootstrapping),
}
