"""English."""

from reibun.values import language as base
from reibun.values.language import Language, Role, counted

_UNITS = {
    "second|seconds|sec|secs": base.SECOND,
    "minute|minutes|min|mins": base.MINUTE,
    "hour|hours|hr|hrs|h": base.HOUR,
    "day|days": base.DAY,
    "week|weeks|wk|wks": base.WEEK,
    "month|months": base.MONTH,
    "year|years|yr|yrs": base.YEAR,
}
_ZERO = {"oh|o": 0}

LANGUAGE = Language(
    code="en",
    common={
        Role.NUMBER: {
            **counted("zero|nought, one, two, three, four, five, six, seven, eight, nine, ten"),
            **counted("eleven, twelve, thirteen, fourteen, fifteen, sixteen, seventeen, eighteen", 11),
            "nineteen": 19,
            **counted("twenty, thirty, forty|fourty, fifty, sixty, seventy, eighty, ninety", 20, 10),
            "couple|a couple|pair|a pair": 2,
        },
        Role.ORDINAL: {
            **counted("first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, tenth", 1),
            **counted("eleventh, twelfth, thirteenth, fourteenth, fifteenth, sixteenth", 11),
            **counted("seventeenth, eighteenth, nineteenth", 17),
            **counted("twentieth, thirtieth, fortieth, fiftieth, sixtieth, seventieth", 20, 10),
            **counted("eightieth, ninetieth", 80, 10),
        },
        Role.SCALE: {"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9},
        Role.ORDINAL_SCALE: {"hundredth": 100, "thousandth": 1e3, "millionth": 1e6},
        Role.ORDINAL_SUFFIX: "st|nd|rd|th",
        Role.ARTICLE: "a|an",
        Role.FRACTION: {"half": 0.5, "quarter": 0.25, "three quarters": 0.75},
        Role.AND: "and",
        Role.POINT: "point",
        Role.RANGE: {"from": 1, "to|until|till|til|for|by|since": 0},
        Role.IGNORED: "the|of|at|on|about|around|approximately|roughly"
        "|exactly|just|ish|-ish|or so|please|uh|um|er|erm|hmm|'s|starting|onwards",
    },
    counts={
        Role.MINUS: "minus|negative",
        Role.SCALE: {"k": 1e3},
        Role.NUMBER: {"single": 1, "half a dozen": 6},
        Role.IGNORED: "people|person|persons|guest|guests|adult|adults|attendees|participants|passengers"
        "|of us|seats|items|pieces|number|percent|per cent|degree|degrees|times",
    },
    digits={Role.NUMBER: _ZERO, Role.REPEAT: {"double": 2, "triple|treble": 3}, Role.IGNORED: "dash|hyphen"},
    letters={
        Role.LETTER: {
            **counted(
                "alpha|alfa|ay, bravo|bee, charlie|cee|see, delta|dee, echo, foxtrot|eff, golf|gee,"
                "hotel|aitch, india|eye, juliet|juliett|jay, kilo|kay, lima|el, mike|em, november|en,"
                "oscar, papa|pee, quebec|cue, romeo|are, sierra|ess, tango|tee, uniform|you, victor|vee,"
                "whiskey|whisky|double you, xray|x-ray|x ray|ex, yankee|why, zulu|zed|zee",
                ord("a"),
            ),
            "dash|hyphen": ord("-"),
            "apostrophe": ord("'"),
        },
        Role.NUMBER: {"oh": 0},
        Role.AS_IN: "as in|for|like|as for",
        Role.IGNORED: "capital",
    },
    durations={
        Role.UNIT: {**_UNITS, "night|nights": base.DAY, "fortnight|fortnights": 2 * base.WEEK},
        Role.AGO: "ago|back|earlier|before",
        Role.LATER: "in|within|after|later|from now|from today|'s time|' time|time",
        Role.IGNORED: "long",
    },
    clock={
        Role.NUMBER: _ZERO,
        Role.UNIT: {"minute|minutes|min|mins": base.MINUTE},
        Role.OCLOCK: "o'clock|oclock|o clock|hours|h|sharp",
        Role.PAST: "past|after",
        Role.TO: "to|before",
        Role.DAY_PART: {
            "am|a.m.|a.m|a m|morning": base.AM,
            "pm|p.m.|p.m|p m": base.PM,
            "afternoon": base.AFTERNOON,
            "evening": base.EVENING,
            "night|tonight": base.NIGHT,
        },
        Role.NAMED_HOUR: {"noon|midday": 12, "midnight": 0},
        Role.NOW: "now|right now|right away|immediately",
        Role.IGNORED: "in|this",
    },
    calendar={
        Role.NUMBER: _ZERO,
        Role.MONTH: counted(
            "january|jan, february|feb, march|mar, april|apr, may, june|jun, july|jul, august|aug,"
            "september|sep|sept, october|oct, november|nov, december|dec",
            1,
        ),
        Role.WEEKDAY: counted(
            "monday|mon, tuesday|tue|tues, wednesday|wed, thursday|thu|thur|thurs, friday|fri,"
            "saturday|sat, sunday|sun"
        ),
        Role.DAY: {
            "day before yesterday": -2,
            "yesterday|last night": -1,
            "today|tonight|this morning|this afternoon|this evening|now|right now": 0,
            "tomorrow": 1,
            "day after tomorrow": 2,
        },
        Role.UNIT: {name: length for name, length in _UNITS.items() if length >= base.WEEK},
        Role.SHIFT: {"last|previous|past|this past": -1, "this|current": 0, "next|following": 1},
        Role.RANGE: "at",
        Role.WEEKEND: "weekend",
        Role.COMING: "coming|this coming|upcoming",
        Role.EDGE: {"start|beginning": 0, "end": 1},
        Role.IGNORED: "in|during|morning|afternoon|evening|night",
    },
    money={
        Role.MINUS: "minus|negative",
        Role.SCALE: {"k|grand": 1e3},
        Role.CURRENCY: {
            "dollar|dollars|buck|bucks|us dollars": base.USD,
            "euro|euros": base.EUR,
            "pound|pounds|quid|pounds sterling": base.GBP,
            "yen": base.JPY,
            "franc|francs|swiss francs": base.CHF,
            "rupee|rupees": base.INR,
            "yuan": base.CNY,
            "won": base.KRW,
            "canadian dollars": base.CAD,
            "australian dollars": base.AUD,
        },
        Role.CENT: {"cent|cents": -1, "p|pence|penny": base.GBP},
    },
    weeks_link="on",
    month_first=True,
)
