"""Where an example is cut into simple sentences."""

import functools
from collections.abc import Iterator

from reibun.speech import Cue
from reibun.tokens import Words, words_of
from reibun.whole.sentence import Sentence

_PAUSES = frozenset(".,;!?…、。،؛؟।")

_CONJUNCTIONS = {
    "de": "und dann|und auch|und|dann|aber|danach|außerdem",
    "en": "and then|and also|and|then|also|but",
    "es": "y luego|y también|y|luego|pero|además",
    "fr": "et puis|et aussi|et|puis|ensuite|mais",
    "it": "e poi|e anche|e|poi|ma",
    "ja": "それから|それと|そして|それで",
    "ko": "그리고|그런데|하지만",
    "nl": "en dan|en ook|en|daarna|maar",
    "pt": "e depois|e também|e|depois|mas",
    "zh": "然后|还有|并且|但是|另外",
}
_ENDINGS = {"ja": "ですけれども|ですけど|ですが|ますが|ますけど|ですので|ますので|ですね|ください"}

_SHORTEST_CLAUSE = 3
"""Words on each side of a conjunction that joins sentences, and not two nouns."""


def cuts_of(sentence: Sentence, language: str) -> list[int]:
    """The words, other than the first, that start a simple sentence. None is inside a phrase."""
    wording, marked = sentence.wording, sentence.example.segments
    if marked is None:
        cuts = {*_pauses(sentence), *_endings(sentence, language), *_conjunctions(sentence, language)}
        cuts.update(edge for filler in wording.cues(language, Cue.FILLER) for edge in filler)
        cuts.difference_update(_repairs(sentence, language))
    else:
        cuts = {wording.tokens.between(start, start)[0] for start in marked}
    inner = {word for phrase in sentence.phrases for word in range(phrase.first + 1, phrase.last)}
    return sorted({wording.word_at(cut) for cut in cuts} - inner - {0, len(wording.words)})


def _pauses(sentence: Sentence) -> Iterator[int]:
    """A mark stands alone, so that input without punctuation doesn't pay for lacking it."""
    tokens = sentence.wording.tokens
    for at, word in enumerate(tokens.words):
        following = tokens.text[tokens.ends[at] : tokens.ends[at] + 1]
        is_inside_word = (
            following.isascii() and following.isalnum() and tokens.text[tokens.starts[at]] in ".,"
        )
        if _PAUSES.issuperset(word) and not is_inside_word:
            yield from (at, at + 1)


def _repairs(sentence: Sentence, language: str) -> Iterator[int]:
    """Cut off from its correction, "Monday" in "Monday, no, Friday" would teach that it is no date."""
    words = sentence.wording.tokens.words
    for first, last in sentence.wording.cues(language, Cue.CORRECTION | Cue.WEAK_CORRECTION):
        if first > 0 and last < len(words):
            yield from range(first - (words[first - 1] in _PAUSES), last + (words[last] in _PAUSES) + 1)


def _endings(sentence: Sentence, language: str) -> Iterator[int]:
    return (last for _, last in _find(_ENDINGS.get(language, ""), sentence.wording.tokens.words))


def _conjunctions(sentence: Sentence, language: str) -> Iterator[int]:
    wording = sentence.wording
    ends = {wording.edges[phrase.last]: phrase.label for phrase in sentence.phrases}
    starts = {wording.edges[phrase.first]: phrase.label for phrase in sentence.phrases}
    for first, last in _find(_CONJUNCTIONS.get(language, ""), wording.tokens.words):
        joins_phrases = first in ends and last in starts
        if min(first, len(wording.tokens.words) - last) >= _SHORTEST_CLAUSE and not joins_phrases:
            yield from (first, last)


def _find(entries: str, words: Words) -> Iterator[tuple[int, int]]:
    by_first_word = _by_first_word(entries)
    last = 0
    for first, word in enumerate(words):
        for entry in by_first_word.get(word, ()):
            if first >= last and words[first : first + len(entry)] == entry:
                last = first + len(entry)
                yield first, last


@functools.cache
def _by_first_word(entries: str) -> dict[str, list[Words]]:
    grouped: dict[str, list[Words]] = {}
    for entry in filter(None, map(words_of, entries.split("|"))):
        grouped.setdefault(entry[0], []).append(entry)
    return grouped
