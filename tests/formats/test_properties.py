"""Exports read back, and no input gets anything but a result or an `InvalidDataError`."""

from contextlib import suppress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from reibun import formats
from reibun.dataset import Dataset
from reibun.entities import EntityType
from reibun.errors import InvalidDataError
from reibun.examples import as_example
from reibun.formats import markup, massive
from reibun.formats.notes import Notes
from reibun.settings import Settings
from reibun.thesaurus import Thesaurus
from reibun.tokens import words_of

WORDS = [
    "fly",
    "Oslo",
    "yes",
    "007",
    "1e3",
    "12:30",
    "東京",
    "🙂",
    "é",
    "=",
    "-",
    "#",
    "'",
    '"',
    ":",
    ",",
    ";",
    "\\",
    "O",
]
AWKWARD = [
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "[a](b)",
    "\n",
    "\r\n",
    "\t",
    "\u2028",
    "\x85",
    "\x1b",
    "_x000D_",
    "+",
    "|",
]


def strings(pieces, most=6):
    return st.lists(st.sampled_from([*pieces, " ", " "]), min_size=1, max_size=most).map("".join)


def trimmed(pieces, most=3):
    return strings(pieces, most).map(str.strip).filter(words_of)


names = trimmed(WORDS + AWKWARD)
plain_names = st.sampled_from(["city", "to.city", "yes", "010", "null", "場所", "a b", "a-b", "a:b", "x/y"])
values = st.one_of(names, st.integers(), st.booleans(), st.lists(names, max_size=2))


@st.composite
def any_example(draw):
    text = draw(strings(WORDS + AWKWARD, 10).filter(words_of))
    ranges = draw(st.lists(st.tuples(*[st.integers(0, len(text))] * 2).map(sorted), max_size=3))
    features = st.lists(st.fixed_dictionaries({"label": names, "value": values}), max_size=1)
    details = {"entity": names, "value": values, "features": features, "group": st.integers(0, 2) | names}
    spans = [
        {"start": start, "end": end} | draw(st.fixed_dictionaries({"label": names}, optional=details))
        for start, end in ranges
        if words_of(text[start:end])
    ]
    optional = {
        **dict.fromkeys(("intents", "expected", "annotated"), st.lists(names, max_size=2)),
        "spans": st.just(spans),
        "segments": st.just([0]),
        "metadata": st.dictionaries(names, values, max_size=2),
    }
    return as_example(draw(st.fixed_dictionaries({"text": st.just(text)}, optional=optional)))


@st.composite
def plain_example(draw, details, extras):
    """An example with no more than another tool's format can hold."""
    text, spans = "", []
    for phrase in draw(st.lists(trimmed(WORDS), min_size=1, max_size=4)):
        text += draw(st.sampled_from(["", " "])) if text else ""
        if draw(st.booleans()):
            span = draw(st.fixed_dictionaries({"label": plain_names}, optional=details))
            spans.append({"start": len(text), "end": len(text) + len(phrase), **span})
        text += phrase
    intents = st.lists(plain_names, min_size=1 if spans else 0, max_size=2)
    others = draw(st.fixed_dictionaries({"intents": intents}, optional=extras))
    return as_example({"text": text, "spans": spans, **others})


entity_types = st.builds(
    EntityType,
    values=st.dictionaries(names | st.just("patterns"), st.lists(names, max_size=2), max_size=2),
    closed=st.booleans(),
    patterns=st.sampled_from([(), ("a+",)]),
    kind=st.sampled_from([None, "date"]),
)
thesauri = st.lists(
    st.tuples(st.lists(names, min_size=1, max_size=3).map(tuple), st.none() | names), min_size=1, max_size=4
).map(Thesaurus.from_rows)


def read_back(dataset, format):
    name = "file" + formats.FORMATS[format].suffix
    return formats.read(formats.write(dataset, format), name=name, keep_repeats=True)


@pytest.mark.parametrize("format", ["jsonl", "csv", "tsv", "xlsx"])
@settings(max_examples=40)
@given(st.lists(any_example(), min_size=1, max_size=3))
def test_any_examples_read_back_unchanged(format, examples):
    assert read_back(Dataset(examples), format).examples == examples


@settings(max_examples=30)
@given(
    st.lists(any_example(), max_size=2),
    st.dictionaries(names, entity_types, max_size=2),
    st.none() | thesauri,
)
def test_an_archive_holds_a_whole_project(examples, entities, thesaurus):
    chosen = Settings(language="ja", timezone="Asia/Tokyo", deletion=1.5)
    back = read_back(Dataset(examples, entities, thesaurus, settings=chosen), "archive")
    assert (back.examples, back.entities, back.thesaurus, back.settings) == (
        examples,
        entities,
        thesaurus,
        chosen,
    )
    assert back.kinds == {"examples", "entities", "thesaurus", "settings"}


@pytest.mark.parametrize("format", ["thesaurus", "thesaurus-csv"])
@given(thesauri)
def test_a_thesaurus_reads_back_unchanged(format, thesaurus):
    assert read_back(Dataset(thesaurus=thesaurus), format).thesaurus == thesaurus


RASA_DETAILS = {"entity": st.just("type"), "value": st.sampled_from(["New York", 3]), "group": st.just("1")}
RASA_EXTRAS = {"metadata": st.dictionaries(names, values, max_size=2)}


@pytest.mark.parametrize("format", ["rasa-yaml", "rasa-json"])
@given(st.lists(plain_example(RASA_DETAILS, RASA_EXTRAS), min_size=1, max_size=3))
def test_what_rasa_can_hold_reads_back_unchanged(format, examples):
    types = {(span.label, span.entity) for example in examples for span in example.spans or ()}
    assume(len(types) == len(dict(types)))
    entities = {"type": EntityType(values={"on": ("010", "- 1"), "no": ()}, patterns=(r"[a-z]\d",))}
    back = read_back(Dataset(examples, entities), format)
    assert len(back.examples) == len(examples)
    assert all(example in back.examples for example in examples)
    assert back.entities == entities


@given(st.lists(plain_example({}, {"expected": st.lists(plain_names, max_size=2)}), min_size=1, max_size=3))
def test_what_conll_can_hold_reads_back_unchanged(examples):
    assert read_back(Dataset(examples), "conll").examples == examples


def essence(example):
    spans = [(example.text[span.start : span.end].strip(), span.label) for span in example.spans or ()]
    return example.text.strip(), example.intents, sorted(spans)


@pytest.mark.parametrize("format", ["rasa-yaml", "rasa-json", "conll"])
@given(any_example())
def test_an_export_reports_a_loss_or_has_none(format, example):
    anchor = as_example({"text": "anchor", "intents": ["anchor"], "spans": []})
    data, notes = formats.export(Dataset([example, anchor]), format)
    back = formats.read(data, format=format).examples
    assert notes or essence(back[0]) == essence(example)


MARKUP = [
    *AWKWARD,
    "a",
    "東",
    " : ",
    ":",
    "[a]",
    "(x)",
    '{"entity": "x"}',
    '{"entity": 1}',
    '[{"entity":',
    "[x : y]",
    '"',
]


@settings(max_examples=300)
@given(strings(MARKUP, 12), st.none() | strings(MARKUP))
def test_markup_parsers_give_spans_inside_the_text_or_refuse(marked, plain):
    for parse in (lambda: markup.parse(marked, Notes()), lambda: massive.parse(marked, plain)):
        with suppress(InvalidDataError):
            fields = parse()
            assert all(0 <= span["start"] <= span["end"] <= len(fields["text"]) for span in fields["spans"])
            assert len(fields["text"]) <= max(len(marked), len(plain or ""))


SYNTAX = [
    *MARKUP,
    "\n",
    "\n  ",
    "nlu:",
    "- intent: a",
    "examples: |",
    "- ",
    "text,intent\n",
    " B-x",
    " O",
    "# text = ",
    "*a",
    "&a",
]


@settings(max_examples=100)
@given(strings(SYNTAX, 14))
def test_any_text_is_read_or_refused_in_every_format(text):
    for format in (None, *formats.FORMATS):
        with suppress(InvalidDataError):
            assert formats.read(text.encode(), format=format).kinds
