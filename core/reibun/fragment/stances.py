"""What a speaker means by a negator: to turn a request down, to make it, or only to give a reason for it.

The passage is read whole, and without the negator's clause. A fixed network rates each of those
readings, and there is no request unless one is likely enough.
"""

from typing import NamedTuple

from reibun.fragment.cue_flags import NEGATES_REQUEST
from reibun.fragment.decision import decide
from reibun.fragment.denials import DENYING, Denial, denial_in
from reibun.fragment.known_phrases import NEW
from reibun.fragment.negation import flag_negated
from reibun.fragment.network import chance_of
from reibun.fragment.reader import Reader
from reibun.fragment.scenes import Scene, Traits
from reibun.fragment.verdict import Verdict
from reibun.fragment.weights import STANCE
from reibun.results import rounded
from reibun.speech import Cue

# The least chances. Acting against a "don't" does more harm than mistaking a report, and a statement beside
# another request is often only its reason.
_IF_INTENT_IS_NEGATIVE, _USUALLY, _IF_WARY = 0.1, 0.3, 0.6
_LIKELY, _SURE = 0.75, 0.9


class Stance(NamedTuple):
    verdict: Verdict
    intents: dict[str, float]
    traits: Traits


def settle(reader: Reader, said: Verdict, others: list[Verdict]) -> tuple[Verdict, dict[str, float] | None]:
    """The reading to answer with, and its intents as `decide` gives them. `others` are requests beside it."""
    denial = denial_in(reader, said) if reader.model.inventory.has_intents else None
    scene = denial and Scene(reader, said, denial)
    if others and not (scene and scene.has_other_clause) and _is_reason(reader, said, others):
        return said, {} if said.mentions else None
    if not (denial and scene):
        return said, decide(reader, said)
    rated = [(_chance(scene, each), each) for each in stances_of(reader, said, denial, scene)]
    chance, best = max(rated, key=lambda pair: pair[0], default=(0.0, None))
    if best is None or chance < _least_chance(denial, scene, is_alone=not others):
        return said, None
    if best.verdict is not said:
        _hand_over(said, best.verdict, denial)
    return best.verdict, {name: min(own, rounded(chance)) for name, own in best.intents.items()}


def stances_of(reader: Reader, said: Verdict, denial: Denial, scene: Scene) -> list[Stance]:
    """Those that wouldn't be declined by themselves."""
    whole, intents, stances = said, decide(reader, said), []
    if intents is None and denial.roles & Cue.INABILITY:
        # "The lens won't stay in" reports a fault, whether or not the examples put any that way.
        whole = reader.read(said.passage.without([denial[:2]]))
        intents = decide(reader, whole) if whole.best.group == said.best.group else None
    beside = reader.read(scene.remainder.passage) if scene.remainder else None
    agree = beside is not None and beside.best.group == said.best.group
    if intents is not None and (
        agree or not denial.is_wilful or reader.model.habits.negating[whole.best.group]
    ):
        stances.append(Stance(whole, intents, (False, whole is not said, agree, *scene.traits(whole))))
    if beside and (intents := decide(reader, beside)):
        flag_negated(reader, beside)
        stances.append(Stance(beside, intents, (True, False, agree, *scene.traits(beside))))
    return stances


def _is_reason(reader: Reader, said: Verdict, others: list[Verdict]) -> bool:
    """Whether it asks for no phrase, and either has the intent of another request or only rules some out."""
    if not said.passage.roles & NEGATES_REQUEST or not all(mention.negated for mention in said.mentions):
        return False
    if any(other.best.group == said.best.group and not other.passage.roles & DENYING for other in others):
        return True
    return bool(said.mentions) and max((decide(reader, said) or {}).values(), default=0.0) < _SURE


def _least_chance(denial: Denial, scene: Scene, *, is_alone: bool) -> float:
    if denial.is_wilful or not (is_alone or scene.has_other_clause):
        return _IF_WARY
    return _IF_INTENT_IS_NEGATIVE if scene.is_meant_by_intent() else _USUALLY


def _chance(scene: Scene, stance: Stance) -> float:
    own = max(stance.intents.values(), default=0.0)
    return (
        own if own >= _SURE and scene.is_counter_order(stance.verdict) else chance_of(STANCE, stance.traits)
    )


def _hand_over(said: Verdict, chosen: Verdict, denial: Denial) -> None:
    """In "the gate isn't locked, lock it", the gate stands. After "don't lock the gate", it is negated."""
    chosen.withdrawn += said.withdrawn
    chosen.inherited = said.inherited
    if chosen.best.group != said.best.group:
        return
    first, last = min(chosen.passage.places), max(chosen.passage.places)
    known = {
        said.passage.places[step.first]
        for step in said.phrases()
        if step.source != NEW or step.confidence >= _LIKELY
    }
    restated = {mention.label for mention in chosen.mentions}
    for mention in said.mentions:
        if mention.first in known and (mention.last <= first or mention.first > last):
            mention.negated |= denial.is_wilful
            if mention.negated or mention.label not in restated:
                chosen.mentions.append(mention)
    chosen.mentions.sort(key=lambda mention: mention.first)
