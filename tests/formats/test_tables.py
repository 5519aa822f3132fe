import csv
import datetime
import io

import pytest
from openpyxl import Workbook, load_workbook

from reibun import formats
from tests.formats.helpers import jsonl, lists, notes, phrases, read, refusal

CLEAN = 'text,intent\n"to [Oslo](city), please",fly\n007,inform\n'


def workbook(**sheets):
    book, out = Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\ntext;intent\nto [Oslo](city), please;fly\n007;inform",
        "text\tintent\nto [Oslo](city), please\tfly\n007\tinform\n",
        "Examples\n\nby us,,\n" + CLEAN,
        ' Intent , UTTERANCE ,\n\nfly , "to [Oslo](city), please",\n,,\ninform, 007 ,\n',
        CLEAN.replace("\n007", "\ntext,intent\n007"),
        workbook(
            Data=[
                ["Our examples"],
                [],
                ["Text", "Intent"],
                ["to [Oslo](city), please", "fly"],
                ["007", "inform"],
            ]
        ),
    ],
    ids=["windows", "semicolons", "tabs", "title", "typed", "pasted twice", "excel"],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    examples = read(content).examples
    assert examples == read(CLEAN, "a.csv").examples
    assert [each.text for each in examples] == ["to Oslo, please", "007"]
    assert phrases(examples[0]) == [("Oslo", "city")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,intent\nhi, you,greet\n", "Line 2: The row has more cells"),
        ('text,intent\nhi,greet\n"bye,leave\nyo,greet\n', "Line 3: The row can't be read"),
        ("text,intent\n,greet\n", "Line 2: The row has no text"),
        ("hi,greet\nbye,leave\n", "no header"),
        ("text,intent,Text\na,b,c\n", "Two columns"),
        ('text,intent\n"[a]{entity: x}",b\n', "Line 2: The mark on 'a' is not valid JSON"),
        (workbook(A=[["text", "intent"], [datetime.date(2026, 5, 1), "a"]]), "Line 2: Excel has turned"),
        (workbook(A=[["text", "intent"], ["=1+1", "a"]]), "Line 2: The row has no text"),
    ],
    ids=lambda given: given[:20] if isinstance(given, str) else "xlsx",
)
def test_an_unclear_table_is_refused_with_its_cause(content, message):
    assert message in refusal(content, "a.csv")


def test_an_empty_cell_is_no_annotation_and_brackets_are_none():
    first, second = read("text,intent,source\nhi,,chat\nblah,[],\n", "a.csv").examples
    assert first.to_dict() == {"text": "hi", "metadata": {"source": "chat"}}
    assert second.intents == ()


def test_a_mistyped_mark_is_reported():
    assert "Line 2: 'to [Oslo] (city)' has brackets" in notes(
        read("text,intent\nto [Oslo] (city),fly", "a.csv")
    )


def test_quotes_are_text_in_tab_separated_files_that_use_no_quoting():
    assert read('text\tintent\n"Help" by them\tplay\n', "a.tsv").examples[0].text == '"Help" by them'


def test_each_sheet_of_a_workbook_is_read_by_its_header():
    dataset = read(
        workbook(
            Examples=[["text", "intent"], [4, "count"]],
            Lists=[["entity", "value", "synonyms"], ["size", "thousand", "1,000; grand, k"]],
            Words=[["layer 1", "word"], ["day", "monday"]],
            About=[["Written in May"]],
        )
    )
    assert dataset.examples[0].text == "4"
    assert lists(dataset) == {"size": {"thousand": ["1,000", "grand", "k"]}}
    assert list(dataset.thesaurus.rows()) == [(("day",), "monday")]
    assert "the sheet 'About'" in notes(dataset)


FORMULAS = ["=1+1", "+1 two", "-5 degrees", "@you", "'=quoted", " =2"]


def test_text_stays_text_in_exported_csv():
    dataset = read(jsonl(*({"text": text, "intents": ["=intent"]} for text in FORMULAS)))
    exported = formats.write(dataset, "csv")
    _, *rows = csv.reader(io.StringIO(exported.decode("utf-8-sig")))
    assert all(cell.startswith("'") for row in rows for cell in row[:2])
    assert read(exported).examples == dataset.examples


def test_text_stays_text_in_an_exported_workbook():
    dataset = read(jsonl(*({"text": text} for text in [*FORMULAS, "007"])))
    exported = formats.write(dataset, "xlsx")
    _, *cells = load_workbook(io.BytesIO(exported)).active["A"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in [*FORMULAS, "007"]]
    assert read(exported).examples == dataset.examples
