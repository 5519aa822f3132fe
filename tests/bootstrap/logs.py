"""Made-up logs."""

import random

CITIES = ["denver", "boston", "chicago", "seattle", "dallas", "miami", "houston", "atlanta"]
CITIES += ["new york", "san francisco"]
DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
AIRLINES = ["delta", "lufthansa", "qantas", "united airlines"]
SEEDS = {"city": ["denver", "boston", "new york"], "day": ["monday", "friday"]}


def log(templates, count, **fillers):
    """Each `{name}` of a template is filled at random."""
    chance = random.Random(0)
    return [
        chance.choice(templates).format(**{name: chance.choice(values) for name, values in fillers.items()})
        for _ in range(count)
    ]


FLIGHTS = log(
    [
        "fly from {a} to {b}",
        "i need a flight to {a} on {day} please",
        "show me the fares from {a} to {b} on {airline}",
        "what is the weather in {a} on {day}",
        "{a} is where i want to go",
        "book me on {airline} for {day} morning",
        "how many bags can i take on {airline}",
        "i want to leave {a} next {day}",
    ],
    300,
    a=CITIES,
    b=CITIES,
    day=DAYS,
    airline=AIRLINES,
)
