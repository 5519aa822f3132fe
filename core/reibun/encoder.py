"""An optional sentence encoder in ONNX form, whose vectors join the intent vote."""

import functools
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from reibun.errors import InvalidDataError
from reibun.jit import Floats

_MODEL_FILES = ("onnx/model.onnx", "model.onnx")
_TOKENIZER_FILE = "tokenizer.json"
_MOST_PIECES = 256
_LENGTH = 1.5
"""Of a vector. The other features of the vote together have a length of about 1.4."""
_CACHED_TEXTS = 1 << 15


class Encoder:
    """A sentence-transformers model with mean pooling, from a folder or by its name on Hugging Face."""

    def __init__(self, name: str) -> None:
        try:
            import onnxruntime
        except ImportError:
            raise InvalidDataError("An encoder needs the extra 'encoder'. Install Reibun with it.") from None
        folder = Path(name) if Path(name).is_dir() else _download(name)
        model = next((folder / file for file in _MODEL_FILES if (folder / file).is_file()), None)
        if model is None or not (folder / _TOKENIZER_FILE).is_file():
            raise InvalidDataError(
                f"The encoder {name!r} needs {_TOKENIZER_FILE} and {' or '.join(_MODEL_FILES)}. "
                "Choose a model that was exported to ONNX, such as Xenova/all-MiniLM-L6-v2."
            )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        tokenizer = Tokenizer.from_file(folder / _TOKENIZER_FILE)
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._vector = functools.lru_cache(_CACHED_TEXTS)(self._compute)

    def encode(self, texts: Sequence[str]) -> Floats:
        """Texts go through one by one, since padding in a batch would change the last digits."""
        return np.array([self._vector(text) for text in texts], np.float32).reshape(
            len(texts), len(self._vector(""))
        )

    def _compute(self, text: str) -> Floats:
        pieces = list(self._tokenizer.encode(text).ids)
        ids = np.array([pieces[:-1][: _MOST_PIECES - 1] + pieces[-1:]], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(axis=0)
        vector: Floats = mean * (_LENGTH / np.linalg.norm(mean))
        return vector


encoder_for = functools.cache(Encoder)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=[*_MODEL_FILES, _TOKENIZER_FILE]))
    except (OSError, ValueError) as error:
        reason = str(error).partition("\n")[0]
        raise InvalidDataError(
            f"The encoder {name!r} is no folder, and couldn't be downloaded: {reason}"
        ) from error
