"""What is known of words in general: static vectors and frequencies, from installed packages."""

import functools
import gzip
import importlib.util
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgpack
import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from reibun.jit import Bytes, Floats, Ints, kernel, leaf
from reibun.tokens import is_unspaced, words_of

_LISTED_WORDS = 150_000
_COMMON_WORDS = 1_000
_SAMPLED_WORDS = 30_000
_SAMPLING_STEP = 24
_NUMBERS = (*range(32), 45, 100, 250, 1999, 2020)
_ROWS_AT_ONCE = 500
_WORD_START = "▁"


class Embedding(NamedTuple):
    """The vectors of some words."""

    vectors: Floats
    """Unit vectors: the product of two is the words' likeness."""
    weights: Floats
    """Larger for words that say more."""
    name_likeness: Ints
    """1 where a word is better known with a capital, as names are; -1 where it is better known without."""


class PieceTable(NamedTuple):
    """A piece's vector is its row times its scale. Bytes take a quarter of the memory and of the cache."""

    rows: Bytes
    scales: Floats


class _Pieces:
    """WordLlama's word pieces, read without importing the package, which configures logging."""

    def __init__(self) -> None:
        folder = _folder_of("wordllama")
        tokenizer = Tokenizer.from_file(folder / "tokenizers/l2_supercat_tokenizer_config.json")
        self._tokenizer = tokenizer.compile()
        self.table = _quantised(folder / "weights/l2_supercat_256.safetensors")
        # Alone, the mark of a word's start would make all numbers and all Han characters alike.
        self.table.scales[self._tokenizer.token_to_id(_WORD_START)] = 0

    def of(self, word: str) -> tuple[list[int], list[int]]:
        """The pieces of a word without and with a capital."""
        encode, capital = self._tokenizer.encode, word.capitalize()
        small = encode(word, add_special_tokens=False).ids
        return small, small if capital == word else encode(capital, add_special_tokens=False).ids


class Lexicon:
    """The words of one language. One that has no frequency list gets by with the English one."""

    def __init__(self, language: str) -> None:
        self.pieces = _shared_pieces()
        self._frequencies = _token_frequencies(language)
        self.centre = np.zeros(self.pieces.table.rows.shape[1], np.float32)
        ranked = [word for word in itertools.islice(self._frequencies, _SAMPLED_WORDS) if word.isalpha()]
        sampled = ranked[_COMMON_WORDS::_SAMPLING_STEP]
        self.sample = dict.fromkeys(ranked[:_COMMON_WORDS], 1) | dict.fromkeys(sampled, _SAMPLING_STEP)
        """Words that stand for the language as a whole, each for so many others."""
        self.sample |= dict.fromkeys(map(str, _NUMBERS), 1)
        self.centre = self.embed(list(self.sample)).vectors.mean(axis=0)

    def frequency(self, word: str) -> float:
        """The share of running text that is this token, or 0 for a rare or unknown one."""
        return self._frequencies.get(word, 0.0)

    def vector(self, word: str) -> Floats:
        """A unit vector: the product of two is the words' likeness."""
        vector: Floats = self.embed([word]).vectors[0]
        return vector

    def embed(self, words: Sequence[str]) -> Embedding:
        runs = [run for word in words for run in self.pieces.of(word)]
        ends = np.array([0, *itertools.accumulate(map(len, runs))], np.int32)
        return _embed(
            self.pieces.table, self.centre, np.fromiter(itertools.chain.from_iterable(runs), np.int32), ends
        )


_shared_pieces = functools.cache(_Pieces)
lexicon_for = functools.cache(Lexicon)


def _folder_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(f"Reibun needs the package {package!r}.")
    return Path(spec.origin).parent


def _quantised(path: Path) -> PieceTable:
    (table,) = load_file(path).values()
    rows, scales = np.empty(table.shape, np.int8), np.empty(len(table), np.float32)
    for first in range(0, len(table), _ROWS_AT_ONCE):
        part = slice(first, first + _ROWS_AT_ONCE)
        vectors = table[part].astype(np.float32)
        scales[part] = np.abs(vectors).max(axis=1) / 127 + 1e-12
        rows[part] = np.rint(vectors / scales[part, None])
    return PieceTable(rows, scales)


def _token_frequencies(language: str) -> dict[str, float]:
    """Frequencies of tokens, the most frequent first."""
    if not any(map(is_unspaced, dict(itertools.islice(_listed_words(language), 10)))):
        return dict(itertools.islice(_listed_words(language), _LISTED_WORDS))
    tokens: defaultdict[str, float] = defaultdict(float)
    for word, frequency in itertools.islice(_listed_words(language), 2 * _SAMPLED_WORDS):
        for token in words_of(word):
            tokens[token] += frequency
    total = sum(tokens.values())
    return {token: tokens[token] / total for token in sorted(tokens, key=tokens.__getitem__, reverse=True)}


def _listed_words(language: str) -> Iterator[tuple[str, float]]:
    """wordfreq's list. The package would read all of it at once, and that memory never comes back."""
    language = {"no": "nb", "hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil"}.get(language, language)
    names = f"large_{language}", f"small_{language}", "large_en"
    paths = (_folder_of("wordfreq") / "data" / f"{name}.msgpack.gz" for name in names)
    with gzip.open(next(filter(Path.exists, paths))) as file:
        bands = msgpack.Unpacker(file)
        count = bands.read_array_header() - 1
        bands.skip()  # The header.
        for centibels in range(count):
            yield from zip(bands.unpack(), itertools.repeat(10 ** (-centibels / 100)))


@kernel
def _embed(table: PieceTable, centre: Floats, pieces: Ints, ends: Ints) -> Embedding:
    count = len(ends) // 2
    vectors = np.empty((count, len(centre)), np.float32)
    weights, name_likeness = np.empty(count, np.float32), np.empty(count, np.int32)
    for word in range(count):
        small = pieces[ends[2 * word] : ends[2 * word + 1]]
        capital = pieces[ends[2 * word + 1] : ends[2 * word + 2]]
        weights[word], name_likeness[word] = embed_word(table, centre, small, capital, vectors[word])
    return Embedding(vectors, weights, name_likeness)


@kernel
def embed_word(
    table: PieceTable, centre: Floats, small: Ints, capital: Ints, vector: Floats
) -> tuple[float, int]:
    """Fill in a word's vector from the pieces of both its spellings, and return the rest of its `Embedding`.

    The spelling in fewer pieces is trusted more: "Boston", not "b" + "oston".
    """
    spelling = np.empty(len(centre), np.float32)
    name_likeness = np.sign(len(small) - len(capital))
    share, vector[:] = (0.0, 0.3, 0.9)[name_likeness + 1], 0
    weight = (1 - share) * _add_spelling(table, small, 1 - share, spelling, vector)
    weight += share * _add_spelling(table, capital, share, spelling, vector)
    _normalise(vector)
    for axis in range(len(centre)):
        vector[axis] -= centre[axis]
    _normalise(vector)
    return weight, name_likeness


@leaf
def _add_spelling(table: PieceTable, pieces: Ints, share: float, spelling: Floats, vector: Floats) -> float:
    spelling[:] = 0
    for piece in pieces:
        row, scale = table.rows[piece], table.scales[piece]
        for axis in range(len(spelling)):
            spelling[axis] += scale * np.float32(row[axis])
    length = _normalise(spelling)
    for axis in range(len(spelling)):
        vector[axis] += np.float32(share) * spelling[axis]
    return length


@leaf
def _normalise(vector: Floats) -> float:
    squares = np.float32(1e-12)
    for axis in range(len(vector)):
        squares += vector[axis] * vector[axis]
    length = np.sqrt(squares)
    for axis in range(len(vector)):
        vector[axis] /= length
    return float(length)
