"""Kinds of fault that users of other tools have reported."""

import json

import pytest

from reibun import Extractor
from tests.core.bots import bot
from tests.markup import corpus, example, intents, marked


def test_every_reported_case_comes_out_right(shared):
    wrong = {}
    for line in (shared / "cases" / "reports.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        extractor = Extractor(case["examples"], entities=case.get("entities"), language=case["language"])
        result, wanted = extractor.extract(case["input"]), case["expect"]
        spans = result.to_dict()["spans"]
        if (
            intents(result) != wanted["intents"]
            or len(spans) != len(wanted["spans"])
            or any(span | parts != span for span, parts in zip(spans, wanted["spans"], strict=True))
        ):
            wrong[case["id"]] = intents(result), marked(result)
    assert not wrong


def check(extractor, wanted, *names, values=None):
    result = extractor.extract(example(wanted)["text"])
    assert (marked(result), intents(result)) == (wanted, list(names))
    assert values is None or [span.value for span in result.spans] == values


@pytest.fixture(scope="module")
def shop():
    examples = corpus(
        buy=[
            "i'd like a [green](colour) [scarf](item)",
            "do you sell [hats](item)",
            "i'd like a [black](colour) [rain coat](item)",
            "show me [men's shoes](item)",
        ],
        ship=[
            "send it to [5 Oak Road, Flat 2, Leeds](address)",
            "send it to [19 King St., Bristol](address)",
            "the address is [230 Bay Drive, Suite 8, Tampa](address)",
        ],
        plan=[
            "switch me to [Basic - Monthly](plan)",
            "switch me to [Family](plan)",
            "what does [Pro - Yearly](plan) cost",
        ],
        weigh=[
            "the parcel weighs [3](kilos) kilos",
            "it weighs [1.5](kilos) kilos",
            "about [12](kilos) kilos",
        ],
        track=[
            "track parcel [ZX81K4402](code)",
            "track parcel [9QP33D17B](code)",
            "has [LM20T7765](code) shipped",
        ],
        grade=[
            "i got an [A](grade) [+](sign)",
            "i got a [B](grade) [-](sign)",
            "she got a [C](grade) [+](sign)",
        ],
        note=["tag it <sale> for [marketing](team)", "tag it for [legal](team)"],
        size=["size [M](size) please", "i wear size [S](size)"],
        country=["i live in [Spain](country)", "i live in [FR](country)"],
    )
    entities = {
        "colour": {
            "green": [],
            "black": [],
            "écru": [],
            "crème brûlée": [],
            "turquoise": ["teal", "sea blue"],
        },
        "item": {
            "scarf": [],
            "hats": [],
            "rain coat": [],
            "men's shoes": [],
            "women's boots": [],
            "t-shirt": ["tee"],
        },
        "size": {"large": ["L"], "medium": ["M"], "small": ["S"]},
        "country": {"Luxembourg": ["L"], "France": ["FR"], "Spain": [], "United Kingdom": ["UK"]},
        "code": {"ZX81K4402": [], "LM20T7765": []},
    }
    return Extractor(examples, entities=entities)


@pytest.mark.parametrize(
    "wanted",
    [
        "👨‍👩‍👧 i'd like a [green](colour) [rain coat](item)",
        "i'd like 🇳🇴 a [black](colour) [scarf](item) ❤️",
        "i'd like a [écru](colour) [scarf](item)",
        "i'd like a [cre\u0300me bru\u0302le\u0301e](colour) [scarf](item)",
        "\ti'd  like a [green](colour) [rain \u00a0 coat](item)\n",
        "i'd like a [green](colour)   [rain\ncoat](item)",
    ],
)
def test_offsets_survive_emoji_accents_and_white_space(shop, wanted):
    check(shop, wanted, "buy")


@pytest.mark.parametrize(
    ("wanted", "intent", "values"),
    [
        ("i live in [UK](country)", "country", ["United Kingdom"]),
        ("i'd like a [teal](colour) [tee](item)", "buy", ["turquoise", "t-shirt"]),
        ("i'd like a [sea blue](colour) [scarf](item)", "buy", ["turquoise", "scarf"]),
        ("do you sell [women’s boots](item)", "buy", ["women's boots"]),
        ("do you sell [menʼs shoes](item)", "buy", ["men's shoes"]),
        ("i wear size [L](size)", "size", ["large"]),
        ("i live in [L](country)", "country", ["Luxembourg"]),
        ("track parcel [LM20T7765](code)", "track", ["LM20T7765"]),
        ("has [ZX81K4402](code) shipped", "track", ["ZX81K4402"]),
    ],
)
def test_lists_give_one_span_with_the_value_of_its_own_type(shop, wanted, intent, values):
    check(shop, wanted, intent, values=values)


@pytest.mark.parametrize(
    ("wanted", "intent"),
    [
        ("switch me to [Pro - Yearly](plan)", "plan"),
        ("what does [Student - Weekly](plan) cost", "plan"),
        ("send it to [74 Birch Lane, Flat 6, York](address)", "ship"),
        ("the address is [8 Queen St., Bath](address)", "ship"),
        ("the parcel weighs [2.75](kilos) kilos", "weigh"),
        ("about [0.4](kilos) kilos", "weigh"),
        ("track parcel [4HH90W12C](code)", "track"),
        ("has [ZX81K4403](code) shipped", "track"),
        ("i got a [C](grade) [-](sign)", "grade"),
        ("she got an [A](grade)[+](sign)", "grade"),
    ],
)
def test_punctuation_and_digits_neither_cut_a_value_nor_vanish(shop, wanted, intent):
    check(shop, wanted, intent)


@pytest.mark.parametrize("text", ["tag it [new](x) for legal", "tag it {sale} [b] for legal"])
def test_brackets_in_the_input_are_plain_text(shop, text):
    result = shop.extract(text)
    assert [(span.start, span.text) for span in result.spans] == [(text.index("legal"), "legal")]


@pytest.mark.parametrize(
    ("name", "wanted", "names"),
    [
        ("tables", "is there a [northern](cuisine) place in the [north](area)", ["find"]),
        ("trips", "fly from [romeo](origin) to [rome](destination)", ["fly"]),
        ("tables", "a pizza with [tuna](topping), [ham](topping), [peppers](topping)", ["order"]),
        ("tables", "order a pizza with [bacon](topping),[olives](topping)", ["order"]),
        ("tables", "i'd like a table for [seven](people) at [seven](time)", ["book"]),
        ("trips", "fly from [lima](origin) to [lima](destination)", ["fly"]),
        ("trips", "fly from [rome](origin) to [oslo](destination)", ["fly"]),
        ("trips", "i need a flight to [madrid](destination) from [dublin](origin)", ["fly"]),
        ("trips", "fly to [rome](destination) and how many bags can i take", ["fly", "bags"]),
        ("trips", "will it rain in [oslo](place) and is my suitcase too heavy", ["weather", "bags"]),
        ("trips", "hi there, would you kindly tell me how many bags can i take, thank you so much", ["bags"]),
        (
            "tables",
            "good evening, i was wondering if you could find a [thai](cuisine) restaurant, cheers",
            ["find"],
        ),
        ("trips", "jjjkq wwpfh", []),
        ("trips", "asdfghjkl", []),
        ("trips", "", []),
        ("trips", " \n\u200b", []),
    ],
)
def test_roles_lists_requests_padding_and_noise(name, wanted, names):
    check(bot(name), wanted, *names)


@pytest.mark.parametrize("wanted", ["我想去[乌鲁木齐](city)", "帮我订去[西安](city)的票"])
def test_a_list_matches_without_spaces(wanted):
    examples = corpus(
        go=["我想去[上海](city)", "帮我订去[成都](city)的票", "去[南京](city)怎么走"], thanks=["谢谢"]
    )
    check(Extractor(examples, entities={"city": {"乌鲁木齐": [], "西安": []}}, language="zh"), wanted, "go")


@pytest.mark.parametrize(
    ("text", "intent"), [("ok", "agree"), ("OK", "agree"), ("off", "off"), ("null", "null")]
)
def test_a_short_stored_sentence_beats_the_many_that_hold_it(text, intent):
    stops = [
        f"ok {rest}" for rest in ("stop", "stop it", "turn it off", "null it", "off now", "that is enough")
    ]
    check(Extractor(corpus(stop=stops, agree=["ok"], off=["off"], null=["null"])), text, intent)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("the printer is not working today", "broken"),
        ("my screen doesn't work now", "broken"),
        ("the printer is working now", "fine"),
    ],
)
def test_a_negated_sentence_does_not_get_its_twins_intent(text, intent):
    examples = corpus(
        fine=["the printer is working today", "my screen works now", "it is fixed"],
        broken=["it is not working", "it doesn't work", "it is not fixed"],
    )
    check(Extractor(examples), text, intent)


@pytest.mark.parametrize("count", [20, 300])
def test_a_long_run_of_numbers_is_read_to_its_end(count):
    examples = corpus(
        pick=["pick [4](ball) [17](ball) [23](ball)", "pick [8](ball) [31](ball)", "pick [12](ball)"]
    )
    check(
        Extractor(examples), "pick " + " ".join(f"[{at * 7 % 40 + 1}](ball)" for at in range(count)), "pick"
    )
