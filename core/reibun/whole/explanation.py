"""What `explain` shows of a link."""

from itertools import groupby

from reibun.results import Mark, Match, Piece, Step
from reibun.whole.detection import Detection
from reibun.whole.search import JOIN, Link, Pairing
from reibun.whole.sentence import Wording


def match_of(
    said: Wording, link: Link, intents: list[str], detections: list[Detection], *, chosen: bool, chained: bool
) -> Match:
    """The cost is what the method compares: the distance per word, or for a link of a chain, its sum."""
    other_costs = {"expected": link.bias, "join": JOIN if chained else 0.0}
    total = link.distance + sum(other_costs.values())
    cost = total if chained else total / len(link.sentence.wording.words)
    other_costs["division_by_length"] = cost - total
    example = link.sentence.example
    steps = [_step(said, link, pairing) for pairing in link.pairings]
    return Match(
        chosen=chosen,
        intents=intents,
        spans=[Mark(*said.offsets(first, last), label) for (first, last, label), *_ in detections],
        cost=round(cost, 4),
        pieces=[Piece(example.id, example.text, *said.offsets(link.first, link.last), steps)],
        other_costs={name: round(value, 4) for name, value in other_costs.items() if value},
    )


def skipped(said: Wording, links: list[Link], insertion: float) -> list[Match]:
    """The stretches of the input that no link of a chain covers."""
    covered = {at for link in links for at in range(link.first, link.last)}
    matches = []
    for is_covered, run in groupby(range(len(said.words)), covered.__contains__):
        if not is_covered:
            words = list(run)
            steps = [
                Step("insert", *said.offsets(at, at + 1), said.quote(at, at + 1), "", insertion)
                for at in words
            ]
            piece = Piece(None, None, steps[0].start, steps[-1].end, steps)
            matches.append(Match(True, [], [], round(insertion * len(steps), 4), [piece]))
    return matches


def _step(said: Wording, link: Link, pairing: Pairing) -> Step:
    move, first, last, stored_first, stored_last, cost = pairing
    labels = (phrase.label for phrase in link.sentence.phrases if pairing.is_in(phrase))
    start, end = said.offsets(first, last)
    if first == last == link.first:
        start = end = said.offsets(first, first + 1)[0]
    stored = link.sentence.wording.quote(stored_first, stored_last)
    return Step(move, start, end, said.quote(first, last), stored, cost, next(labels, None))
