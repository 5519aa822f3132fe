"""The default method, on the cases that the published one gets wrong."""

import json

from reibun.bootstrap import bootstrap
from tests.bootstrap.logs import CITIES, DAYS, FLIGHTS, SEEDS, log


def listed(lines, seeds, **options):
    return {
        name: set(phrases) for name, phrases in bootstrap(lines, seeds, **options).report.entities.items()
    }


def labelled_in_first(lines, seeds, **options):
    example = next(bootstrap(lines, seeds, **options).labelled())
    return [example["text"][span["start"] : span["end"]] for span in example["spans"]]


def test_lists_grow_to_their_types_and_stop():
    assert listed(FLIGHTS, SEEDS) == {"city": set(CITIES), "day": set(DAYS)}


def test_weekdays_do_not_drift_to_airlines_though_both_follow_on():
    assert listed(FLIGHTS, {"day": SEEDS["day"]}) == {"day": set(DAYS)}


def test_phrases_at_the_ends_of_utterances_are_found():
    lines = log(["i want to go to {a}", "{a} is where i live", "what time is it"], 80, a=CITIES)
    assert (
        {"chicago", "seattle", "san francisco"}
        <= listed(lines, {"city": SEEDS["city"]})["city"]
        <= set(CITIES)
    )


def test_a_city_is_split_from_the_state_that_follows_it():
    places = ["seattle washington", "dallas texas", "miami florida", "denver colorado"]
    lines = [
        "fly from boston to dallas texas",
        *FLIGHTS,
        *log(["fly from {a} to {b}"], 12, a=CITIES, b=places),
    ]
    assert listed(lines, SEEDS)["city"] == set(CITIES)
    assert labelled_in_first(lines, SEEDS) == ["boston", "dallas"]


def test_one_word_answers_are_told_apart_by_what_was_asked():
    cities = [(text, ["city"]) for text in ("phoenix", "portland", "denver", "boston")]
    names = [(text, ["name"]) for text in ("smith", "jackson", "lincoln", "miller")]
    found = listed([*FLIGHTS, *cities, *names], SEEDS)["city"]
    assert found - set(CITIES) == {"phoenix", "portland"}


def test_unspaced_japanese_is_cut_at_the_edges_of_the_phrases():
    cities = ["東京", "大阪", "名古屋", "京都", "札幌", "福岡", "横浜", "ロンドン"]
    templates = [
        "{a}から{b}までの切符をください",
        "{day}の{a}の天気を教えて",
        "{a}に行きたいです",
        "{day}は雨ですか",
    ]
    lines = log(templates, 150, a=cities, b=cities, day=["明日", "今日", "来週", "月曜日"])
    assert listed(lines, {"city": cities[:3]}, language="ja") == {"city": set(cities)}


def test_a_mention_is_labelled_by_its_context():
    months = ["march", "april", "may", "june", "july", "august"]
    templates = ["book a flight on {month} {day}", "i leave in {month}", "may i have a {thing} please"]
    lines = log(
        templates, 200, month=months, day=["first", "tenth", "ninth"], thing=["seat", "meal", "ticket"]
    )
    seeds = {"month": ["may", "june", "april"]}
    assert labelled_in_first(["book a flight on may second", *lines], seeds) == ["may"]
    assert labelled_in_first(["may i have a blanket please", *lines], seeds) == []


def texts_and_phrases(path, label):
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    spans = [(row["text"], span) for row in rows for span in row["spans"] if span["label"].endswith(label)]
    return [row["text"] for row in rows], {text[span["start"] : span["end"]] for text, span in spans}


def test_rejecting_a_few_states_thins_out_the_others_on_a_list_of_countries(shared):
    texts, states = texts_and_phrases(shared / "data/snips/train.jsonl", "state")
    seeds = {"country": ["brazil", "kenya", "france", "japan", "new zealand"]}
    rejected = ["texas", "ohio", "delaware", "montana", "ny", "ks"]
    before = listed(texts, seeds)["country"] & states - set(rejected)
    after = listed(texts, seeds, rejected={"country": rejected})["country"] & states
    assert len(after) < 0.75 * len(before)


def test_five_cities_grow_to_a_clean_list_in_real_flight_enquiries(shared):
    texts, cities = texts_and_phrases(shared / "data/atis/train.jsonl", "city_name")
    found = listed(texts, {"city": ["denver", "new york", "dallas", "miami", "seattle"]})["city"]
    assert len(found & cities) >= max(20, 0.9 * len(found))
