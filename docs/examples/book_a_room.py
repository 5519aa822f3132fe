"""A dialog manager that books a room. Start `reibun serve --demo`, then: python book_a_room.py"""

import os
from contextlib import suppress
from typing import Any

from reibun import Result
from reibun_app.client import DEFAULT_URL, Client

# Each slot, the label that answers its question, and the question.
SLOTS = {
    "room": ("room", "Which room would you like?"),
    "date": ("date", "For which day?"),
    "start": ("time", "From what time?"),
    "length": ("time", "For how long?"),
    "name": ("name", "And your name?"),
}
SLOTS_OF_TIMES = {"time_from": "start", "time_at": "start", "time_interval_of": "length", "time_to": "length"}


class Booking:
    """Asks for the first slot that is missing, and takes any slot whenever it is said."""

    def __init__(self, client: Client) -> None:
        self.client = client
        self.slots: dict[str, Any] = {}
        self.expected: list[str] = []
        self.is_over = False

    def reply(self, said: str) -> str:
        result = self.client.extract(said, expected=self.expected)
        intents, heard = {intent.name for intent in result.intents}, slots_in(result)
        self.slots |= heard
        if "cancel" in intents:
            self.is_over = True
            return "All right, nothing is booked."
        # "Yes, but in room B" changes the booking, which then has to be confirmed again.
        if "yes" in self.expected and not heard:
            if "no" in intents:
                self.expected = []
                return "What should I change?"
            if "yes" in intents:
                self.is_over = True
                return "It's booked."
        return ("" if intents or heard else "Sorry, I didn't get that. ") + self.ask()

    def ask(self) -> str:
        for slot, (label, question) in SLOTS.items():
            if slot not in self.slots:
                self.expected = [label]
                return question
        self.expected = ["yes", "no"]
        return "{room} on {date} from {start} {length}, for {name}. Is that right?".format(**self.slots)


def slots_in(result: Result) -> dict[str, Any]:
    senses = {feature.span: str(feature.value) for feature in result.features if feature.label == "senseform"}
    slots: dict[str, Any] = {}
    for index, span in enumerate(result.spans):
        sense = senses.get(index, "")
        slot = SLOTS_OF_TIMES.get(sense) if span.label == "time" else span.label
        if slot in SLOTS and not span.negated:
            wording = {"time_interval_of": f"for {span.value} h", "time_to": f"until {span.value}"}
            slots[slot] = wording.get(sense, span.value)
    return slots


def main() -> None:
    url, key = os.environ.get("REIBUN_URL", DEFAULT_URL), os.environ.get("REIBUN_ADMIN_KEY")
    with Client(url, key=key) as client, suppress(EOFError, KeyboardInterrupt):
        booking = Booking(client)
        print("Room bookings. How can I help?")
        while not booking.is_over:
            print(booking.reply(input("> ")))


if __name__ == "__main__":
    main()
