import pytest

from reibun import Extractor
from tests.core.bots import TABLES, bot, said
from tests.markup import corpus, example, intents, marked

NOW = "2026-03-04T09:00:00"


@pytest.mark.parametrize(
    ("name", "question", "wanted"),
    [
        ("tables", "people", "[four](people)"),
        ("tables", "time", "[four](time)"),
        ("tables", "people", "um, [seven](people) please"),
        ("tables", "time", "[seven thirty](time)"),
        ("tables", "name", "[anna maria schmidt](name)"),
        ("tables", "name", "[jean claude de la fontaine](name)"),
        ("tables", "name", "it's [peter novak](name)"),
        ("tables", "people", "there are [five](people) of us"),
        ("trips", "origin", "[rome](origin)"),
        ("trips", "destination", "[oslo](destination)"),
        ("trips", "origin", "[buenos aires](origin)"),
        ("rooms", "people", "[五人](people)です"),
        ("rooms", "time", "[四時](time)でお願いします"),
        ("rooms", "name", "[鈴木](name)です"),
    ],
)
def test_the_question_steers_the_label_and_the_answer_stays_whole(name, question, wanted):
    assert marked(bot(name).extract(example(wanted)["text"], expected=[question])) == wanted


@pytest.mark.parametrize(
    ("name", "question", "text"),
    [
        ("tables", "name", "one moment"),
        ("tables", "name", "operator"),
        ("tables", "name", "wait"),
        ("tables", "name", "get me a person"),
        ("tables", "name", "can you repeat that"),
        ("tables", "name", "why do you need that"),
        ("tables", "people", "one moment please"),
        ("tables", "time", "good evening"),
        ("tables", "time", "good morning"),
        ("rooms", "name", "ちょっと待ってください"),
        ("rooms", "name", "担当者に代わってください"),
        ("rooms", "time", "こんばんは"),
    ],
)
def test_a_non_answer_is_not_swallowed(name, question, text):
    assert said(bot(name).extract(text, expected=[question])) == []


@pytest.mark.parametrize("text", ["sorry what", "i don't know", "um", "get me a person"])
def test_talk_about_the_conversation_gets_no_intent(text):
    assert intents(bot("tables").extract(text, expected=["name"])) == []


def test_the_question_is_a_preference_and_never_a_filter():
    result = bot("tables").extract("actually cancel my booking", expected=["name"])
    assert (intents(result), said(result)) == (["cancel"], [])
    assert said(bot("tables").extract("on friday", expected=["people"])) == [("day", "friday")]
    assert said(bot("trips").extract("to lima", expected=["origin"])) == [("destination", "lima")]


def test_an_expected_intent_settles_a_close_call():
    examples = [
        example(f"{verb} the {thing}", thing) for verb in ("stop", "end") for thing in ("music", "timer")
    ]
    extractor = Extractor(examples)
    for name in ("music", "timer"):
        assert intents(extractor.extract("stop the", expected=[name])) == [name]


def test_the_same_words_may_be_stored_for_two_questions():
    answers = [example(f"[ten]({label})", expected=[label]) for label in ("people", "time")]
    extractor = Extractor(TABLES + answers)
    for label in ("people", "time"):
        assert said(extractor.extract("ten", expected=[label])) == [(label, "ten")]


@pytest.mark.parametrize("text", ["cancel my reservation", "cancel my reservation now"])
@pytest.mark.parametrize("allowed", [[], ["nonesuch"], ["play"], ["play", "hours"]])
def test_only_allowed_intents_are_returned(text, allowed):
    assert intents(bot("tables").extract(text, allowed_intents=allowed)) == []
    assert intents(bot("tables").extract(text, allowed_intents=[*allowed, "cancel"])) == ["cancel"]


def test_a_list_of_one_request_is_used_and_then_forgotten():
    extractor, text = bot("tables"), "put on the usual"
    before = extractor.extract(text)
    result = extractor.extract(text, entities={"song": {"Blue Train": ["the usual"]}})
    assert [(span.label, span.value) for span in result.spans] == [("song", "Blue Train")]
    assert extractor.extract(text) == before


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [
        ("tables", "book a table for twelve people tomorrow", [12, "2026-03-05"]),
        ("tables", "book a table on friday at 7:30 pm", ["2026-03-06", "19:30"]),
        ("rooms", "明日の午後四時に予約したいです", ["2026-03-05", "16:00"]),
        ("rooms", "十二人で会議室を予約したい", [12]),
    ],
)
def test_values_are_resolved_against_now(name, text, values):
    found = [span.value for span in bot(name).extract(text, now=NOW).spans]
    assert [value.removesuffix(":00") if str(value).count(":") == 2 else value for value in found] == values


def test_an_ambiguous_time_gives_both_readings():
    (span,) = bot("tables").extract("can i reserve a table at seven", now=NOW).spans
    assert sorted(value[:5] for value in [span.value, *span.alternatives]) == ["07:00", "19:00"]


@pytest.mark.parametrize("text", ["vwuq jjf", "mwcuin eddw", "nolb ofnmj aouip"])
def test_gibberish_is_no_name_unless_one_was_asked_for(text):
    names = ("ana silva", "tom becker", "priya nair", "li wei", "omar haddad", "eva novak")
    answers = [example(f"[{name}](name)") | {"intents": []} for name in names]
    extractor = Extractor([*answers, example("book a visit", "book")])
    assert extractor.extract(text).spans == []
    assert marked(extractor.extract(text, expected=["name"])) == f"[{text}](name)"


@pytest.mark.parametrize(("text", "value"), [("three hundred", 300), ("two thousand five hundred", 2500)])
def test_a_long_number_stays_one_answer_where_examples_have_only_short_ones(text, value):
    amounts = [example(f"send [{amount}](amount) dollars", "send") for amount in (50, 200, 15, 1000)]
    result = Extractor([*amounts, example("block my card", "block")]).extract(text, expected=["amount"])
    assert [span.value for span in result.spans] == [value]


def test_origin_and_destination_share_their_phrases_without_being_told():
    trips = [
        example("a ticket from [leeds](origin) to [york](destination)", "book"),
        example("from [bath](origin) to [hull](destination) please", "book"),
        example("get me from [leeds](origin) to [hull](destination)", "book"),
    ]
    assert (
        marked(Extractor(trips).extract("from york to leeds"))
        == "from [york](origin) to [leeds](destination)"
    )


def test_the_question_outweighs_the_role_that_a_bare_answer_had_in_the_examples():
    routes = corpus(go=["from [Leeds](origin) to [York](dest)", "from [Hull](origin) to [Bath](dest)"])
    assert said(Extractor(routes).extract("York", expected=["origin"])) == [("origin", "York")]


def test_an_aside_is_no_name_in_a_project_without_intents():
    names = [
        example(text) for text in ("my name is [ann baker](name)", "it's [tom](name)", "[raj patel](name)")
    ]
    assert said(Extractor(names).extract("operator", expected=["name"])) == []


def test_an_answer_gains_no_intent_that_nothing_in_it_speaks_for():
    result = bot("tables").extract("it's peter novak", expected=["name"])
    assert (intents(result), said(result)) == ([], [("name", "peter novak")])
    assert intents(bot("tables").extract("cancel the friday one", expected=["day"])) == ["cancel"]


def test_a_request_that_is_not_allowed_does_not_go_to_its_neighbour():
    extract = bot("tables").extract
    assert intents(extract("cancel my reservation for friday", allowed_intents=["book"])) == []
    assert all(
        each.confidence < 0.8
        for each in extract("cancel my table for friday", allowed_intents=["book"]).intents
    )
    assert intents(extract("yes cancel it", allowed_intents=["confirm", "deny"])) == ["confirm"]
    assert intents(extract("yes go ahead", allowed_intents=["confirm"])) == ["confirm"]


def test_one_after_a_phrase_is_no_quantity():
    shop = Extractor(
        corpus(
            buy=["[two](count) [red](colour) hats", "[one](count) [blue](colour) hat", "a [grey](colour) hat"]
        )
    )
    assert marked(shop.extract("i'll take the red one")) == "i'll take the [red](colour) one"
    assert marked(shop.extract("one red hat")) == "[one](count) [red](colour) hat"


@pytest.mark.parametrize("text", ["もしもし", "えーっと", "ああああああ", "ちょっと待ってください"])
def test_japanese_noises_and_asides_get_no_intent(text):
    desk = corpus(
        agent=["担当者に代わってください", "オペレーターにつないでください"],
        add=["保険もお願いします", "ナビも付けてください"],
        yes=["はい", "ええ、そうです", "ああ、いいですよ"],
    )
    assert intents(Extractor(desk, language="ja").extract(text)) == []


@pytest.mark.parametrize("text", ["Montag geht leider nicht", "Dienstag passt uns nicht"])
def test_a_german_day_is_negated_by_what_follows_it(text):
    desk = corpus(book=["ein Termin am [Freitag](day)", "geht es am [Montag](day)"], yes=["ja", "das passt"])
    result = Extractor(desk, language="de").extract(text, expected=["day"])
    assert [span.negated for span in result.spans] == [True]
    assert "yes" not in intents(result)
