import pytest
import wordfreq

from reibun.lexicon import lexicon_for


@pytest.mark.parametrize(
    ("language", "listed_as", "word"), [("en", "en", "ticket"), ("hr", "sh", "karta"), ("tlh", "en", "the")]
)
def test_frequencies_are_those_of_wordfreq(language, listed_as, word):
    assert lexicon_for(language).frequency(word) == wordfreq.get_frequency_dict(listed_as)[word]
