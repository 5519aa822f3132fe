"""German."""

from reibun.values import language as base
from reibun.values.language import Language, Role, counted


def _declined(*stems: str) -> str:
    return "|".join(stem + ending for stem in stems for ending in ("e", "en", "er", "es", "em"))


_ONES = counted("ein, zwei, drei, vier, fünf, sechs, sieben, acht, neun", 1)
_TEENS = counted("zehn, elf, zwölf, dreizehn, vierzehn, fünfzehn, sechzehn, siebzehn, achtzehn, neunzehn", 10)
_TENS = counted("zwanzig, dreißig, vierzig, fünfzig, sechzig, siebzig, achtzig, neunzig", 20, 10)
_FROM_TWENTY = _TENS | {
    f"{one}{joint}{ten}": ones + tens
    for one, ones in _ONES.items()
    for ten, tens in _TENS.items()
    for joint in ("und", " und ")
}
_ORDINAL_STEMS = {
    **counted("erst, zweit, dritt, viert, fünft, sechst, siebt, acht, neunt", 1),
    **{f"{word}t": number for word, number in _TEENS.items()},
    **{f"{word}st": number for word, number in _FROM_TWENTY.items()},
}
_LONG_UNITS = {
    "woche|wochen": base.WEEK,
    "monat|monate|monaten|monats": base.MONTH,
    "jahr|jahre|jahren|jahres": base.YEAR,
}
_WEEKDAYS = counted("montag, dienstag, mittwoch, donnerstag, freitag, samstag, sonntag") | {"sonnabend": 5}
_DAY_PARTS = ("morgen", "vormittag", "mittag", "nachmittag", "abend", "nacht")

LANGUAGE = Language(
    code="de",
    common={
        Role.NUMBER: {"null": 0, "eins": 1, "zwo": 2, **_ONES, **_TEENS, **_FROM_TWENTY}
        | {"anderthalb|eineinhalb": 1.5},
        Role.ORDINAL: {_declined(stem): number for stem, number in _ORDINAL_STEMS.items()},
        Role.SCALE: {
            "dutzend": 12,
            "hundert": 100,
            "tausend": 1e3,
            "million|millionen|mio": 1e6,
            "milliarde|milliarden": 1e9,
        },
        Role.ORDINAL_SCALE: {_declined("hundertst"): 100, _declined("tausendst"): 1e3},
        Role.ORDINAL_SUFFIX: "te|ten|ter",
        Role.ARTICLE: _declined("ein"),
        Role.FRACTION: {f"halb|einhalb|{_declined('halb')}": 0.5, "viertel": 0.25, "dreiviertel": 0.75},
        Role.AND: "und",
        Role.POINT: "komma",
        Role.RANGE: {"ab": 1, "von|vom|bis|für|seit": 0},
        Role.IGNORED: "der|die|das|den|dem|des|am|um|im|zum|zur|gegen|etwa|ungefähr"
        "|circa|ca|so|genau|bitte|äh|ähm|hm",
    },
    counts={Role.MINUS: "minus", Role.IGNORED: "person|personen|leute|gäste|stück|nummer|prozent|grad|mal"},
    digits={Role.REPEAT: {"doppel|zweimal|zwei mal": 2, "dreimal|drei mal": 3}, Role.IGNORED: "strich"},
    letters={
        Role.LETTER: {
            **counted(
                "anton, berta, cäsar, dora, emil, friedrich, gustav, heinrich, ida, julius|jot,"
                "kaufmann|konrad, ludwig, martha, nordpol, otto, paula, quelle, richard, samuel|siegfried,"
                "theodor, ulrich, viktor|vau, wilhelm, xanthippe|xaver, ypsilon, zacharias|zeppelin|zett",
                ord("a"),
            ),
            "ärger": ord("ä"),
            "ökonom": ord("ö"),
            "übermut": ord("ü"),
            "eszett|scharfes s": ord("ß"),
            "strich|bindestrich": ord("-"),
        },
        Role.AS_IN: "wie",
    },
    durations={
        Role.UNIT: {
            "sekunde|sekunden|sek": base.SECOND,
            "minute|minuten|min": base.MINUTE,
            "viertelstunde": 15 * base.MINUTE,
            "dreiviertelstunde": 45 * base.MINUTE,
            "stunde|stunden|std|h": base.HOUR,
            "tag|tage|tagen|nacht|nächte|nächten": base.DAY,
            **_LONG_UNITS,
        },
        Role.AGO: "vor|her",
        Role.LATER: "in|später|heute in|ab jetzt",
        Role.IGNORED: "lang",
    },
    clock={
        Role.UNIT: {"minute|minuten|min": base.MINUTE},
        Role.FRACTION: {"drei viertel": 0.75},
        Role.OCLOCK: "uhr|h",
        Role.PAST: "nach",
        Role.TO: "vor",
        Role.DAY_PART: {
            "morgens|am morgen|heute morgen|früh|vormittag|vormittags": base.AM,
            "mittags": base.NOON,
            "nachmittag|nachmittags": base.AFTERNOON,
            "abend|abends": base.EVENING,
            "nacht|nachts": base.NIGHT,
        },
        Role.NAMED_HOUR: {"mittag": 12, "mitternacht": 0},
        Role.NOW: "jetzt|sofort",
        Role.IGNORED: "in|punkt",
    },
    calendar={
        Role.MONTH: counted(
            "januar|jan|jänner, februar|feb, märz|mär, april|apr, mai, juni|jun, juli|jul, august|aug,"
            "september|sep|sept, oktober|okt, november|nov, dezember|dez",
            1,
        ),
        Role.WEEKDAY: {day + part: at for day, at in _WEEKDAYS.items() for part in ("", *_DAY_PARTS)}
        | {f"{day} morgen": at for day, at in _WEEKDAYS.items()},
        Role.DAY: counted(
            "vorgestern, gestern|gestern morgen, heute|heute morgen|jetzt, morgen, übermorgen", -2
        )
        | counted(f"{_declined('gestrig')}|letzte nacht, {_declined('heutig')}, {_declined('morgig')}", -1),
        Role.UNIT: _LONG_UNITS,
        Role.SHIFT: {
            _declined("vorletzt"): -2,
            _declined("letzt", "vorig", "vergangen"): -1,
            _declined("dies"): 0,
            _declined("nächst"): 1,
            _declined("übernächst"): 2,
        },
        Role.RANGE: "um",
        Role.WEEKEND: "wochenende",
        Role.COMING: _declined("kommend"),
        Role.EDGE: {"anfang": 0, "ende": 1},
        Role.IGNORED: "in|früh|vormittag|mittag|nachmittag|abend|nacht",
    },
    money={
        Role.MINUS: "minus",
        Role.CURRENCY: {
            "dollar|us-dollar": base.USD,
            "euro|euros": base.EUR,
            "pfund": base.GBP,
            "yen": base.JPY,
            "franken|schweizer franken": base.CHF,
            "rupien": base.INR,
            "yuan": base.CNY,
        },
        Role.CENT: {"cent|cents": -1, "rappen": base.CHF, "pence": base.GBP},
    },
    decimal_mark=",",
    compounds=True,
    half_counts_to=True,
)
