"""Phrases and patterns as people read them."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from reibun.bootstrap.corpus import Corpus, Mentions
from reibun.tokens import is_unspaced, tokenize

_SPELLINGS = 7


def spell(words: Iterable[str]) -> str:
    """Join words with spaces, except in scripts that have none."""
    text, was_unspaced = "", True
    for word in words:
        text += word if was_unspaced and is_unspaced(word) else f" {word}"
        was_unspaced = is_unspaced(word)
    return text.lstrip()


def quote(corpus: Corpus, mentions: Mentions) -> tuple[str, list[str]]:
    """The usual spelling of a phrase, and different utterances that hold it, from its mentions."""
    sample = mentions.where(np.unique(np.arange(_SPELLINGS) * len(mentions.start) // _SPELLINGS))
    spellings, texts = Counter[str](), []
    for utterance, start, end in zip(
        corpus.utterance_at(sample.start), sample.start, sample.end, strict=True
    ):
        text, offset = corpus.lines[corpus.first_line[utterance]][0], corpus.starts[utterance]
        spellings[tokenize(text).quote(start - offset, end - offset)] += 1
        texts.append(text)
    return spellings.most_common(1)[0][0], list(dict.fromkeys(texts))
