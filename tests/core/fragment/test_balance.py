"""An intent with few examples beside one with many."""

import itertools

from reibun import Extractor
from tests.markup import corpus, intents


def test_the_first_telling_word_outweighs_a_large_intents_frame():
    towns = ["oslo", "rome", "lima", "bern", "riga", "cairo", "perth"]
    openings = ["show me trains", "list the trains", "i need trains", "are there trains"]
    routes = [f"from {one} to {other}" for one, other in itertools.permutations(towns, 2)]
    extractor = Extractor(
        corpus(
            trains=[f"{opening} {route}" for opening in openings for route in routes],
            operators=[
                "which operators run from oslo to rome",
                "show me operators in bern",
                "list operators",
                "operators with trains from rome to bern",
            ],
        )
    )
    (intent,) = extractor.extract("which operators have trains from lima to riga").intents
    assert (intent.name, intent.confidence > 0.9) == ("operators", True)
    assert intents(extractor.extract("show me all trains from lima to riga")) == ["trains"]
