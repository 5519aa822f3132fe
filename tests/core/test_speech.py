import pytest

from reibun import Extractor
from tests.core.bots import TABLES, bot, said, taken_back
from tests.markup import corpus, example, intents, marked


def understood(name, wanted, **request):
    """Send a sentence without its marks, and check that the same marks come back."""
    result = bot(name).extract(example(wanted)["text"], **request)
    assert marked(result) == wanted
    return result


@pytest.mark.parametrize(
    ("name", "wanted", "intent"),
    [
        ("tables", "um, book a table for, uh, [four](people) on [friday](day)", "book"),
        ("tables", "well, you know, i want, like, [greek](cuisine) food", "find"),
        ("tables", "er play um [purple rain](song)", "play"),
        ("rooms", "えーと、[木曜日](day)に、あのー、会議室を予約してください", "reserve"),
        ("rooms", "あのー[大阪](city)のえっと天気を教えて", "weather"),
    ],
)
def test_fillers_are_passed_over(name, wanted, intent):
    assert intents(understood(name, wanted)) == [intent]


@pytest.mark.parametrize(
    ("name", "wanted", "intent"),
    [
        ("tables", "bo- book a table on [friday](day)", "book"),
        ("tables", "find a ita- [italian](cuisine) restaurant", "find"),
        ("tables", "i want to i want to book for [monday](day)", "book"),
        ("tables", "book a a table for for [three](people)", "book"),
        ("tables", "can i, i'd like a table for [two](people)", "book"),
        ("rooms", "かい、会議室を[月曜日](day)に予約してください", "reserve"),
        ("rooms", "[東京](city)の天気を天気を教えて", "weather"),
    ],
)
def test_false_starts_and_repetitions_change_nothing(name, wanted, intent):
    assert intents(understood(name, wanted)) == [intent]


@pytest.mark.parametrize(
    ("name", "text", "span"),
    [
        ("tables", "book a table on friday friday", ("day", "friday")),
        ("tables", "book a table on friday, on friday", ("day", "friday")),
        ("rooms", "大阪の、大阪の天気を教えて", ("city", "大阪")),
    ],
)
def test_a_repeated_phrase_is_one_span(name, text, span):
    assert said(bot(name).extract(text)) == [span]


@pytest.mark.parametrize(
    ("name", "wanted", "withdrawn"),
    [
        ("tables", "book a table on tuesday, no, [thursday](day)", ["tuesday"]),
        ("tables", "book a table on tuesday no [thursday](day)", ["tuesday"]),
        ("tables", "book a table for two, sorry, for [three](people) on [monday](day)", ["two"]),
        ("tables", "book a table for two on [monday](day), make that [five](people)", ["two"]),
        ("tables", "find a thai i mean [greek](cuisine) restaurant", ["thai"]),
        ("tables", "book a table on monday, no, tuesday, no wait, [friday](day)", ["monday", "tuesday"]),
        ("trips", "fly from [oslo](origin) to rome, no, to [paris](destination)", ["rome"]),
        ("trips", "fly from oslo to [rome](destination), sorry, from [berlin](origin)", ["oslo"]),
        ("trips", "book a flight in [june](month) instead of may", ["may"]),
        ("rooms", "火曜日、いや、[木曜日](day)に会議室を予約してください", ["火曜日"]),
        ("rooms", "三時、じゃなくて[四時](time)", ["三時"]),
        ("rooms", "東京じゃなくて[大阪](city)の天気を教えて", ["東京"]),
        ("rooms", "三時に、あ、違う、[四時](time)に予約したいです", ["三時"]),
    ],
)
def test_a_repair_keeps_the_new_phrase_and_shows_the_withdrawn_one(name, wanted, withdrawn):
    result = understood(name, wanted)
    assert taken_back(result) == withdrawn
    assert len(result.features) == len(result.spans)


@pytest.mark.parametrize("text", ["my number is 555 0172, sorry, 0127", "my number is 555 0172, no, 27"])
def test_a_partial_repair_changes_the_end_of_a_number(text):
    (span,) = bot("tables").extract(text).spans
    assert str(span.value).replace(" ", "") == "5550127"


@pytest.mark.parametrize(
    "wanted",
    [
        "play [no woman no cry](song)",
        "play the song [no surprises](song)",
        "put on [she said no](song)",
        "book a table on [monday](day) or [tuesday](day)",
        "i want [thai](cuisine) or [greek](cuisine) food",
        "a pizza with [ham](topping), [olives](topping) and [tuna](topping)",
    ],
)
def test_titles_and_lists_survive(wanted):
    result = understood("tables", wanted)
    assert not result.withdrawn
    assert not any(span.negated for span in result.spans)


@pytest.mark.parametrize(
    ("name", "wanted", "intent"),
    [
        ("tables", "book a table at [friday](day)", "book"),
        ("tables", "table [four](people) people [monday](day)", "book"),
        ("tables", "i'd like a table for [two](people) on", "book"),
        ("rooms", "[月曜日](day)を会議室に予約してください", "reserve"),
        ("rooms", "[京都](city)天気教えて", "weather"),
        ("rooms", "[金曜日](day)に会議室を予約し", "reserve"),
    ],
)
def test_wrong_particles_and_cut_off_utterances_are_understood(name, wanted, intent):
    assert intents(understood(name, wanted)) == [intent]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("tables", "[friday](day)"),
        ("tables", "[thai](cuisine)"),
        ("rooms", "[火曜日](day)"),
        ("rooms", "[大阪](city)"),
    ],
)
def test_a_bare_fragment_gives_its_span(name, wanted):
    understood(name, wanted)


@pytest.mark.parametrize(
    ("wanted", "intent"),
    [
        ("cancle my resrvation", "cancel"),
        ("find a [greek](cuisine) resturant", "find"),
        ("cancel my reser vation", "cancel"),
        ("order a pizza with [mush rooms](topping)", "order"),
    ],
)
def test_typos_and_recogniser_splits_match(wanted, intent):
    assert intents(understood("tables", wanted)) == [intent]


@pytest.mark.parametrize(("heard", "value"), [("italain", "italian"), ("mexikan", "mexican")])
def test_a_misspelt_phrase_takes_the_listed_value(heard, value):
    extractor = Extractor(TABLES, entities={"cuisine": ["italian", "mexican"]})
    assert [span.value for span in extractor.extract(f"i want {heard} food").spans] == [value]


def test_codes_and_numbers_are_never_corrected():
    orders = corpus(track=["track order [AB1234](code)", "where is order [XK9921](code)"])
    extractor = Extractor(orders, entities={"code": {"AB1234": [], "XK9921": []}})
    assert [span.value for span in extractor.extract("track order AB1235").spans] == ["AB1235"]
    (span,) = bot("tables").extract("my number is 555 0135").spans
    assert str(span.value).endswith("0135")


@pytest.mark.parametrize(
    ("name", "wanted", "names", "owners"),
    [
        ("tables", "book a table on [friday](day) and play [purple rain](song)", ["book", "play"], [0, 1]),
        (
            "tables",
            "cancel my reservation and then find a [greek](cuisine) restaurant",
            ["cancel", "find"],
            [1],
        ),
        ("tables", "when do you open i want [thai](cuisine) food", ["hours", "find"], [1]),
        (
            "tables",
            "a pizza with [ham](topping) and [tuna](topping) and cancel my reservation and when do you open",
            ["order", "cancel", "hours"],
            [0, 0],
        ),
        (
            "rooms",
            "[東京](city)の天気を教えて、それから[中華](cuisine)の店を探して",
            ["weather", "find"],
            [0, 1],
        ),
        ("rooms", "予約を取り消してください。[大阪](city)の天気はどうですか", ["cancel", "weather"], [1]),
    ],
)
def test_several_requests_each_keep_their_spans(name, wanted, names, owners):
    result = understood(name, wanted)
    assert intents(result) == names
    assert [span.intent for span in result.spans] == owners


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("book a table on friday, scratch that, when do you open", ["hours"]),
        ("cancel my reservation, never mind", []),
    ],
)
def test_a_request_that_is_taken_back_is_not_made(text, names):
    result = bot("tables").extract(text)
    assert (intents(result), said(result)) == (names, [])


def test_an_example_with_several_intents_teaches_each():
    examples = [
        example("i lost my card and need a new one", "lost", "replace"),
        example("my card is lost, what is my balance", "lost", "balance"),
        example("send a new one and tell me my balance", "replace", "balance"),
        example("when do you open", "hours"),
    ]
    assert intents(Extractor(examples).extract("tell me what my balance is")) == ["balance"]
    assert set(intents(Extractor(examples).extract("i lost my card, send a new one"))) == {"lost", "replace"}


@pytest.mark.parametrize(
    "wanted",
    [
        "on [sunday](day) at [seven](time) book a table for [two](people) people",
        "a pizza with [ham](topping), [tuna](topping), [bacon](topping), [onions](topping) "
        "and [olives](topping)",
    ],
)
def test_slots_repeat_and_swap_more_than_in_any_example(wanted):
    understood("tables", wanted)


def test_groups_tie_a_quantity_to_its_item():
    orders = corpus(
        order=[
            "i want [two](count) [large](size) [pizzas](item) and [one](count) [small](size) [salad](item)",
            "get me [three](count) [small](size) [colas](item)",
            "[one](count) [large](size) [soup](item) please",
        ]
    )
    for order in orders:
        for at, span in enumerate(order["spans"]):
            span["group"] = at // 3
    spans = Extractor(orders).extract("get me two small salad and three large pizzas").spans
    groups = [span.group for span in spans]
    assert groups == [groups[0]] * 3 + [groups[3]] * 3
    assert groups[0] != groups[3]


@pytest.mark.parametrize(
    ("name", "text", "negated"),
    [
        ("tables", "find a restaurant, anything but thai", {"thai": True}),
        ("tables", "i don't want italian food", {"italian": True}),
        ("tables", "a pizza with ham but no onions", {"ham": False, "onions": True}),
        ("tables", "order a pizza without olives or tuna", {"olives": True, "tuna": True}),
        ("tables", "book a table on friday, not monday", {"friday": False, "monday": True}),
        ("tables", "why not book a table on friday", {"friday": False}),
        ("tables", "i wouldn't mind thai food", {"thai": False}),
        ("rooms", "タイ料理以外の店を探して", {"タイ料理": True}),
        ("rooms", "中華じゃないお店を探してください", {"中華": True}),
    ],
)
def test_a_negated_span_is_flagged_with_its_features(name, text, negated):
    result = bot(name).extract(text)
    assert {span.text: bool(span.negated) for span in result.spans} == negated
    assert [bool(feature.negated) for feature in result.features] == list(negated.values())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tables", "don't cancel my reservation"),
        ("tables", "please do not cancel it"),
        ("tables", "i don't want to cancel the booking"),
        ("rooms", "予約をキャンセルしないで"),
        ("rooms", "予約を取り消さないでください"),
    ],
)
def test_a_negated_request_is_not_that_request(name, text):
    assert "cancel" not in intents(bot(name).extract(text))


@pytest.mark.parametrize("text", ["no worries, go ahead", "no problem, go ahead", "sure, why not"])
def test_an_idiom_is_no_negation(text):
    assert intents(bot("tables").extract(text)) == ["confirm"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tables", "xkcdq zzvrp"),
        ("tables", "the mitochondria produce energy in cells"),
        ("tables", "who won the world cup"),
        ("tables", "i need a new passport"),
        ("tables", "?!"),
        ("tables", "$3&3#"),
        ("rooms", "ぬぺぽげぞ"),
        ("rooms", "猫が屋根で寝ている"),
    ],
)
def test_gibberish_and_off_topic_input_are_declined(name, text):
    result = bot(name).extract(text)
    assert (result.intents, result.spans, result.features) == ([], [], [])


def test_a_project_with_one_intent_still_declines():
    extractor = Extractor(corpus(lights=["turn on the lights", "switch the lamp on", "lights on please"]))
    assert intents(extractor.extract("please turn the lamp on")) == ["lights"]
    for text in ("blorf wug", "what is the capital of peru", "my dog is hungry"):
        assert intents(extractor.extract(text)) == []


DOORS = [
    *(example(text, "lock") for text in ("lock the door", "please lock up")),
    *(example(text, "unlock") for text in ("unlock the door", "open the door for me")),
    *(example(text, "agree") for text in ("yes", "sure", "correct")),
]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("lock the door, no, unlock the door", ["unlock"]),
        ("lock the door sorry unlock the door", ["unlock"]),
        ("lock the door, sorry, and unlock the door", ["lock", "unlock"]),
        ("lock the door, never mind, thanks", []),
        ("no need to lock the door", []),
        ("can't you lock the door", ["lock"]),
        ("not sure", []),
    ],
)
def test_a_request_that_is_taken_back_or_in_doubt_is_not_acted_on(text, wanted):
    assert intents(Extractor(DOORS).extract(text)) == wanted


@pytest.mark.parametrize(
    ("phrase", "value"),
    [("-7", -7), ("three point five", 3.5), ("four hundred and twenty", 420), ("3/4", None)],
)
def test_a_number_is_not_torn_apart(phrase, value):
    doses = [example(f"give [{amount}](amount) units", "give") for amount in ("2.5", "10", "4")]
    (span,) = Extractor(doses).extract(f"give {phrase} units").spans
    assert span.text == phrase
    assert value is None or span.value == value


def test_a_name_of_one_role_may_take_another_whatever_the_labels_are_called():
    routes = ["from [Leeds](boarding) to [York](alighting)", "from [Hull](boarding) to [Bath](alighting)"]
    extractor = Extractor([*(example(text, "go") for text in routes), example("i want a refund", "refund")])
    assert said(extractor.extract("from York to Leeds")) == [("boarding", "York"), ("alighting", "Leeds")]


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [("trips", "fly to buenos um aires", "buenos aires"), ("tables", "a table at eight uh fifteen", "08:15")],
)
def test_a_filler_inside_a_phrase_is_no_part_of_its_value(name, text, value):
    (span,) = bot(name).extract(text).spans
    assert text.endswith(span.text)
    assert value in (span.value, *(span.alternatives or ()))


def test_a_hedge_with_a_capital_may_be_a_title():
    songs = corpus(play=["play [Yellow](song)", "put on [Blue Monday](song)", "play [Heroes](song)"])
    assert said(Extractor(songs).extract("play Hello")) == [("song", "Hello")]


@pytest.mark.parametrize(
    ("name", "wanted", "gone"),
    [
        ("tables", "a table for four, um, [five](people) people", ["four"]),
        ("tables", "book a table on monday, let's say [tuesday](day)", ["monday"]),
        ("tables", "a pizza with [ham](topping), uh, [olives](topping)", []),
        ("rooms", "火曜日に[四人](people)で会議室を予約したいです、いや、[水曜日](day)です", ["火曜日"]),
    ],
)
def test_a_second_try_replaces_a_value_but_not_an_item_of_a_list(name, wanted, gone):
    assert taken_back(understood(name, wanted)) == gone


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("tables", "cancel my reservation, oh no, leave it", []),
        ("tables", "please cancel the booking, wait, don't bother", []),
        ("tables", "i refuse to cancel the booking", []),
        ("tables", "i'd like a, when do you open", ["hours"]),
        ("rooms", "予約を取り消してください、あ、やっぱり大丈夫です", []),
        ("rooms", "キャンセルは結構です", []),
        ("rooms", "キャンセル、ではなくて大阪の天気を教えて", ["weather"]),
    ],
)
def test_a_request_that_is_given_up_is_not_made(name, text, wanted):
    assert intents(bot(name).extract(text)) == wanted


def test_a_name_with_a_linking_word_between_hyphens_stays_whole():
    understood("trips", "fly to [Aix-en-Provence](destination)")
    understood("trips", "a ticket to [Berlin](destination) from [Stow-on-Wold](origin)")


def test_a_value_goes_on_after_a_pause():
    wallet = Extractor(
        corpus(pay=["pay [ten pounds](sum)", "send [fifty pence](sum)", "pay [six pounds](sum) now"])
    )
    (span,) = wallet.extract("pay thirty pounds, um, forty pence").spans
    assert span.value["amount"] == 30.4


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("tables", "i hate to say it but cancel my reservation", ["cancel"]),
        ("rooms", "月曜日に会議室を予約してください。すみません、いいですか", ["reserve"]),
    ],
)
def test_politeness_takes_no_request_back(name, text, wanted):
    assert intents(bot(name).extract(text)) == wanted


def test_a_correction_that_repeats_the_phrase_changes_the_intent():
    lights = Extractor(
        corpus(
            on=["switch the [hall](room) on", "[kitchen](room) on", "put the [porch](room) on"],
            off=["switch the [hall](room) off", "[porch](room) off", "put the [kitchen](room) off"],
        )
    )
    assert intents(lights.extract("switch the porch off, sorry, porch on")) == ["on"]
