"""Groups the links of a chain into requests."""

from bisect import bisect_right
from collections.abc import Collection
from typing import NamedTuple

from reibun.alignment import Mention, Part
from reibun.whole.detection import Detection
from reibun.whole.search import Link
from reibun.whole.sentence import Sentence, Wording
from reibun.whole.usage import Usage


class Claim(NamedTuple):
    """The intents that a link speaks for."""

    link: Link
    intents: list[str]
    is_firm: bool
    """False for a simple sentence whose example states its intents elsewhere."""


def claim_of(link: Link, siblings: list[Sentence], usage: Usage, allowed: Collection[str] | None) -> Claim:
    """An example's intent belongs to the one of its sentences, `siblings`, that points to it most."""
    intents = [name for name in link.sentence.example.intents or () if allowed is None or name in allowed]
    if len(siblings) == 1 or not intents:
        return Claim(link, intents, is_firm=True)
    own = [
        name
        for name in intents
        if max(siblings, key=lambda each: usage.support(each.wording.words, name)) is link.sentence
    ]
    if own:
        return Claim(link, own, is_firm=True)
    return Claim(
        link, [max(intents, key=lambda name: usage.support(link.sentence.wording.words, name))], False
    )


def parts_of(said: Wording, claims: list[Claim], detections: list[Detection]) -> list[Part]:
    """Neighbouring links with the same intents make one part, and links with none join the part before."""
    speaking = [claim for claim in claims if claim.is_firm and claim.intents]
    if not speaking and detections:
        leaning = [claim for claim in claims if claim.intents and claim.link.sentence.phrases]
        speaking = sorted(leaning, key=lambda claim: claim.link.per_word)[:1]
    parts: list[Part] = []
    for link, intents, is_firm in speaking:
        if not parts or set(intents) != set(parts[-1].intents):
            parts.append(Part(said.edges[link.first], 0, dict.fromkeys(intents, 0.0), []))
        for name in intents:
            confidence = confidence_of(link) * (1.0 if is_firm else 0.5)
            parts[-1].intents[name] = round(max(parts[-1].intents[name], confidence), 4)
    if not parts and detections:
        parts.append(Part(0, 0, {}, []))
    _share_out(said, parts, detections)
    return parts


def confidence_of(link: Link) -> float:
    return 1 / (1 + (link.per_word / 4) ** 2)


def _share_out(said: Wording, parts: list[Part], detections: list[Detection]) -> None:
    """Give each token and each mention to a part."""
    if not parts:
        return
    parts[0].first = 0
    starts = [part.first for part in parts]
    for (first, last, label), link, belonging in sorted(detections, key=lambda each: each.phrase):
        confidence = round(confidence_of(link) * (0.5 + 0.5 * belonging), 4)
        part = parts[bisect_right(starts, said.edges[first]) - 1]
        part.mentions.append(Mention(said.edges[first], said.edges[last], label, confidence))
    for part, following in zip(parts, [*starts[1:], said.edges[-1]], strict=True):
        part.last = following
