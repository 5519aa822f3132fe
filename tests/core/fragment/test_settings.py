import pytest

from reibun import Extractor
from reibun.settings import Settings
from tests.core.bots import TABLES
from tests.markup import corpus, example, marked


def reading(examples, text, **options):
    return marked(Extractor(examples, **options).extract(text))


@pytest.mark.parametrize(
    ("setting", "cheap", "dear"),
    [
        ("insertion", "play [purple rain](song) loudly", "play [purple rain loudly](song)"),
        ("unknown_distance", "i want [zorblat](cuisine) food", "i want zorblat food"),
    ],
)
def test_a_penalty_changes_the_spans(setting, cheap, dear):
    text = example(cheap)["text"]
    assert [reading(TABLES, text, settings=Settings(**{setting: price})) for price in (0, 30)] == [
        cheap,
        dear,
    ]


def test_the_deletion_penalty_changes_a_role():
    """With "for" left unsaid, "leave rome" follows the examples of destinations."""
    cities = ["oslo", "rome", "lima", "bern", "nice", "riga"]
    examples = corpus(
        go=[f"leave for [{city}](destination:city)" for city in cities]
        + [f"{start} [{city}](origin:city)" for start in ("from", "out of", "depart") for city in cities]
    )
    assert [reading(examples, "leave rome", settings=Settings(deletion=price)) for price in (0, 30)] == [
        "leave [rome](destination)",
        "leave [rome](origin)",
    ]


@pytest.mark.parametrize(("kin", "label"), [("thai", "cuisine"), ("north", "area")])
def test_the_thesaurus_decides_the_label_of_a_new_word(kin, label):
    thesaurus = {"things": {"alike": [kin, "zorblat"]}, "others": {"unlike": ["table"]}}
    assert reading(TABLES, "find me zorblat", thesaurus=thesaurus) == f"find me [zorblat]({label})"
