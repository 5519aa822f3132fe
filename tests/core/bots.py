"""Small model-written bots that several test files talk to."""

import functools
import itertools

from reibun import Extractor
from reibun.extractor import SMALL
from tests.markup import corpus, example

TABLES = [
    *corpus(
        book=[
            "book a table for [two](people) on [monday](day)",
            "i'd like a table for [four](people) at [seven](time)",
            "can i reserve a table on [friday](day) at [eight thirty](time)",
            "a table for [six](people) people please",
            "book a table on [tuesday](day)",
            "we need a table [tomorrow](day) at [6 pm](time) for [three](people)",
            "reserve a table for [five](people) under the name [maria lopez](name)",
            "i want to book for [saturday](day) at [nine](time)",
            "make a reservation for [eight](people) people on [sunday](day)",
            "book a table in the name of [john carter](name)",
        ],
        find=[
            "find a [thai](cuisine) restaurant",
            "i want [italian](cuisine) food",
            "is there a [greek](cuisine) place in the [north](area)",
            "look for [indian](cuisine) food in the [centre](area)",
            "show me restaurants in the [south](area)",
            "find me somewhere that serves [mexican](cuisine) food",
        ],
        order=[
            "order a pizza with [ham](topping)",
            "i'll have a pizza with [olives](topping) and [onions](topping)",
            "a pizza with [mushrooms](topping), [bacon](topping) and [peppers](topping)",
            "get me a pizza with [tuna](topping)",
        ],
        play=[
            "play [yellow submarine](song)",
            "play the song [dancing queen](song)",
            "put on [let it be](song)",
            "play [walking on the moon](song)",
            "i want to hear [purple rain](song)",
        ],
        cancel=["cancel my reservation", "i need to cancel the booking", "please cancel it", "call it off"],
        hours=[
            "when do you open",
            "what are your opening hours",
            "what time do you close",
            "are you open late",
        ],
        phone=[
            "my number is [555 0134](phone)",
            "call me on [555 8821](phone)",
            "you can reach me at [020 7946](phone)",
        ],
        confirm=["yes", "yes please", "go ahead", "that's right", "sure"],
        deny=["no", "no thanks", "that's wrong"],
    )
]

ROOMS = corpus(
    reserve=[
        "[月曜日](day)に会議室を予約してください",
        "[火曜日](day)の[三時](time)に予約したいです",
        "[明日](day)の[十時](time)から会議室をお願いします",
        "[四人](people)で会議室を予約したい",
        "[金曜日](day)に[六人](people)で予約をお願いします",
        "[二時](time)に会議室を取ってください",
        "[田中](name)の名前で予約してください",
        "[佐藤](name)の名前で[水曜日](day)に予約します",
    ],
    find=[
        "[タイ料理](cuisine)の店を探して",
        "[中華](cuisine)のお店を探してください",
        "[イタリアン](cuisine)が食べたい",
        "近くの[和食](cuisine)の店を教えて",
    ],
    weather=[
        "[東京](city)の天気を教えて",
        "[大阪](city)の天気はどうですか",
        "[明日](day)の[京都](city)の天気を教えてください",
        "[札幌](city)は雨が降りますか",
    ],
    cancel=["予約を取り消してください", "キャンセルしたいです", "予約をキャンセルして"],
)

TRIPS = corpus(
    fly=[
        "fly from [oslo](origin:city) to [rome](destination:city)",
        "i need a flight to [lima](destination:city)",
        "book a flight from [paris](origin:city) to [cairo](destination:city) on [monday](day)",
        "a ticket to [berlin](destination:city) from [madrid](origin:city)",
        "fly to [dublin](destination:city) on [friday](day)",
        "i am flying in [may](month)",
        "book a flight in [october](month)",
    ],
    weather=["what is the weather in [paris](place:city)", "will it rain in [lima](place:city)"],
    bags=["how many bags can i take", "is my suitcase too heavy"],
)


def many_trips():
    """Just too many for a project that is rebuilt after each edit."""
    cities = [
        "oslo",
        "rome",
        "lima",
        "paris",
        "cairo",
        "berlin",
        "madrid",
        "dublin",
        "vienna",
        "lisbon",
        "prague",
        "athens",
        "tokyo",
        "seoul",
        "delhi",
        "boston",
        "denver",
    ]
    routes = [
        example(f"{opening} from [{one}](origin:city) to [{other}](destination:city)", "fly")
        for one, other in itertools.permutations(cities, 2)
        for opening in ("fly", "i need a flight")
    ]
    rare = [
        "accra",
        "baku",
        "dakar",
        "hanoi",
        "kyiv",
        "lagos",
        "minsk",
        "nairobi",
        "perth",
        "riga",
        "sofia",
        "tunis",
    ]
    return TRIPS + routes[:SMALL] + corpus(fly=[f"fly to [{city}](destination:city)" for city in rare])


@functools.cache
def bot(name):
    """Shared between tests, and so not to be edited."""
    examples, language = {"tables": (TABLES, "en"), "rooms": (ROOMS, "ja"), "trips": (TRIPS, "en")}[name]
    return Extractor(examples, language=language)


def said(result):
    return [(span.label, span.text) for span in result.spans]


def taken_back(result):
    return [span.text for span in result.withdrawn or ()]
