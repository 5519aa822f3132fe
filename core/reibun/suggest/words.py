"""Cuts text into the words that a person would put in a thesaurus."""

import functools
import math
from itertools import groupby

import regex
import wordfreq

from reibun.tokens import Words, is_unspaced

_LONGEST_WORD = 8
_UNLISTED_FREQUENCY = 1e-8
_KANJI = regex.compile(r"[\p{Han}\d]+")


def word_edges(tokens: Words, language: str) -> list[int]:
    """Where each word starts among the tokens, and where the last one ends."""
    edges = [0]
    for unspaced, group in groupby(tokens, is_unspaced):
        run, start = tuple(group), edges[-1]
        ends = _likeliest_ends(run, _frequencies(language)) if unspaced else range(1, len(run) + 1)
        edges += [start + end for end in ends]
    return _with_compounds(tokens, edges) if language == "ja" else edges


def _likeliest_ends(run: Words, frequencies: dict[str, float]) -> list[int]:
    best = [(0.0, 0)]
    for last in range(1, len(run) + 1):
        choices = []
        for first in range(max(last - _LONGEST_WORD, 0), last):
            frequency = frequencies.get("".join(run[first:last]), _UNLISTED_FREQUENCY * (last - first == 1))
            if frequency:
                choices.append((best[first][0] - math.log(frequency), first))
        best.append(min(choices))
    ends = [len(run)]
    while start := best[ends[-1]][1]:
        ends.append(start)
    return ends[::-1]


def _with_compounds(tokens: Words, edges: list[int]) -> list[int]:
    """The frequency list has suffixes and counters as words of their own: 会議 + 室, 三 + 時."""
    kept = [0]
    for before, edge, after in zip(edges, edges[1:], edges[2:], strict=False):
        is_affix = min(edge - before, after - edge) == 1
        if not (is_affix and _KANJI.fullmatch("".join(tokens[before:after]))):
            kept.append(edge)
    return [*kept, len(tokens)] if tokens else kept


@functools.lru_cache(maxsize=1)
def _frequencies(language: str) -> dict[str, float]:
    is_listed = language in wordfreq.available_languages("small")
    return dict(wordfreq.get_frequency_dict(language, "small")) if is_listed else {}
