"""What is known of words in general: static vectors and frequencies, from installed packages."""

import functools
import importlib.util
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from reibun.jit import Floats


class Vectors:
    """WordLlama's vectors of word pieces, read without importing the package, which configures logging."""

    def __init__(self) -> None:
        spec = importlib.util.find_spec("wordllama")
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError("Reibun needs the package 'wordllama'.")
        folder = Path(spec.origin).parent
        self._pieces = Tokenizer.from_file(folder / "tokenizers/l2_supercat_tokenizer_config.json").compile()
        (self._table,) = load_file(folder / "weights/l2_supercat_256.safetensors").values()

    def pieces(self, word: str) -> list[int]:
        return list(self._pieces.encode(word, add_special_tokens=False).ids)

    def raw(self, word: str) -> Floats:
        """The sum of the vectors of a word's pieces, which is longer for words that say more."""
        total: Floats = self._table[self.pieces(word)].sum(axis=0, dtype=np.float32)
        return total


class Lexicon:
    """The words of one language."""

    def __init__(self, language: str) -> None:
        self._vectors = shared_vectors()

    def vector(self, word: str) -> Floats:
        """A unit vector: the product of two is the words' likeness."""
        raw = self._vectors.raw(word)
        return raw / np.float32(np.linalg.norm(raw) + 1e-9)


shared_vectors = functools.cache(Vectors)
lexicon_for = functools.cache(Lexicon)
