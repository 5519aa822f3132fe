"""The constants of the costs: one set for every corpus, chosen on the dev splits of public ones."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from reibun.settings import Settings

_NARROWING = 2_000, 16_000
_NARROWEST = {"beam": 9.0, "origins": 6}
"""Many examples make costs trustworthy, so the search narrows to these limits between those sizes."""


@dataclass(frozen=True)
class Prices:
    """Costs are in nats, shares are probabilities, and discounts are counts."""

    run_discount: float = 0.8
    symbol_discount: float = 0.7
    pool_share: float = 0.075
    """Of a symbol that is new to an intent, the share that comes from the other intents."""
    label_share: float = 0.3
    label_bonus: float = 0.5
    substitution_share: float = 0.15
    asked_first_share: float = 0.4
    asked_later_share: float = 0.03

    new_beside_answer: float = 0.25
    """When a name was asked for, a word that no example has is more likely part of the answer."""

    new_word_scale: float = 0.04
    flat_share: float = 0.15
    """Of new words, the share that resembles no known one."""
    edge_share: float = 0.6
    """How far a phrase's first word is judged against other first words alone."""

    phrase_discount: float = 0.77
    word_discount: float = 0.58
    pair_discount: float = 0.8
    new_phrase_prior: float = 0.1
    new_phrase_power: float = 1.3
    least_family_share: float = 0.01
    member_prior: float = 10.0
    least_lent_share: float = 0.5
    other_type_share: float = 0.7
    """How readily a name that one type has turns up as a new word of another."""
    glued_edge: float = 3.0

    listing: float = 6.5
    hedge: float = 5.0
    repetition: float = 4.0
    false_start: float = 6.0
    correction: float = 3.0
    weak_correction: float = 6.0
    negator: float = 6.0

    vote_weight: float = 60.0
    vote_margin: float = 0.12
    """Intents whose vote is further than this behind the best aren't searched."""
    beam: float = 10.0
    origins: float = 8
    """The most nodes at a position from which a symbol is emitted."""
    opening_margin: float = 2.0
    """How far inside the beam a new phrase has to start."""
    reading_margin: float = 10.0
    """Readings that cost this much more than the best aren't compared with it."""

    def record(self, settings: Settings, examples: int) -> Any:
        """The constants and a project's penalties, as kernels read them."""
        fields = asdict(self)
        size = np.interp(np.log1p(examples), np.log(_NARROWING), (0, 1))
        fields |= {name: fields[name] + size * (narrow - fields[name]) for name, narrow in _NARROWEST.items()}
        fields |= {
            # The default penalty of 5 then gives an insertion a probability of 0.003.
            "insertion": 1.16 * settings.insertion,
            "deletion": settings.deletion,
            "deletion_share": np.exp(-settings.deletion),
            "unknown_odds": np.exp(max(Settings().unknown_distance - settings.unknown_distance, -50)),
        }
        return np.array([tuple(fields.values())], [(name, np.float64) for name in fields])[0]
