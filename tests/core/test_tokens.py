import itertools
import unicodedata

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from reibun.tokens import normal_form, tokenize, words_of

AWKWARD = "aZ9 .,'’é\u0301\u200d\ufe0f\u00ad\u20e3🙂👩🇳🇴Ａ１ｶﾞーカ東の한\u1112\u1161น้ำ\n\x00İß"
texts = st.text(AWKWARD, max_size=20) | st.text(max_size=20)


def written(text, cuts=()):
    tokens = tokenize(text, cuts)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    "pieces",
    [
        ["hi", "👩‍👩‍👦", "🇳🇴", "1️⃣", "there"],
        ["cafe\u0301", "nai\u0308ve"],
        ["ＡＢＣ", "１２．５", "！"],
        ["会", "議", "の", "コーヒー", "を", "2", "杯"],
        ["ｺｰﾋｰ", "と", "ｶﾞﾑ"],
        ["北", "京", "天", "气"],
        ["น้ำ", "ด", "ไ"],
        ["서", "울", "에"],
        ["नमस्ते", "مرحبا"],
        ["1,250.50", "$", "3.5"],
    ],
)
def test_each_piece_is_one_token_at_its_own_offsets(pieces):
    assert written(" ".join(pieces)) == pieces


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("東京でコーヒーを2杯", ["東", "京", "で", "コーヒー", "を", "2", "杯"]),
        ("서울에서KTX", ["서", "울", "에", "서", "KTX"]),
        ("ที่นี่", ["ที่", "นี่"]),
        ("ok🙂go", ["ok", "🙂", "go"]),
        ("Sam’s o'clock", ["Sam", "’s", "o", "'", "clock"]),
        ("B12,3.", ["B", "12", ",", "3", "."]),
    ],
)
def test_text_without_spaces_is_cut(text, pieces):
    assert written(text) == pieces


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Café", "CAFE\u0301"),
        ("ＡＢＣ１２", "abc12"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("Straße", "STRASSE"),
        ("don’t", "don't"),
        ("co\u00adoperate", "cooperate"),
        ("❤\ufe0f", "❤"),
        ("１，０００", "1,000"),
        ("서울がっこう", unicodedata.normalize("NFD", "서울がっこう")),
    ],
)
def test_ways_of_writing_the_same_words_are_equal(one, other):
    assert words_of(one) == words_of(other)


@given(texts)
def test_tokens_are_in_order_and_leave_out_only_what_is_invisible(text):
    tokens = tokenize(text)
    edges = [0, *itertools.chain(*zip(tokens.starts, tokens.ends, strict=True)), len(text)]
    assert edges == sorted(edges)
    between = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    assert regex.fullmatch(r"[\s\p{Cf}\p{Cc}]*", between)
    assert tokens.words == words_of(text) == tuple(map(normal_form, written(text)))
    assert all(tokens.words)


@given(texts, st.lists(st.integers(0, 20), max_size=4))
def test_cuts_divide_tokens_and_lose_nothing(text, cuts):
    tokens = tokenize(text, cuts)
    assert "".join(written(text, cuts)) == "".join(written(text))
    for start, end in zip(tokens.starts, tokens.ends, strict=True):
        assert start < end
        assert not any(start < cut < end for cut in cuts)


@given(texts, st.integers(0, 20), st.integers(1, 8))
def test_between_gives_the_tokens_that_overlap_a_range(text, start, length):
    tokens = tokenize(text)
    overlapping = [
        at for at, end in enumerate(tokens.ends) if end > start and tokens.starts[at] < start + length
    ]
    assert list(range(*tokens.between(start, start + length))) == overlapping


@given(
    st.lists(st.text(max_size=3) | st.sampled_from(["Go", "to", "12", "'s", "é", "\u0301", "駅"]), min_size=2)
)
def test_words_with_spaces_between_are_cut_as_the_pattern_cuts_them(parts):
    text = " ".join(parts)
    assert tokenize(text) == tokenize(text, [0])
