"""Groups the links of a chain into requests."""

from bisect import bisect_right
from collections.abc import Collection
from typing import NamedTuple

from reibun.alignment import Mention, Part
from reibun.whole.detection import Detection
from reibun.whole.search import Link
from reibun.whole.sentence import Sentence, Wording
from reibun.whole.usage import Usage

_CLEAR_SUPPORT = 0.5
_NEARLY_EXACT = 0.5
"""A distance per word."""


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
        if max(siblings, key=lambda each: usage.support(each.wording.words, name)).first
        == link.sentence.first
    ]
    if own:
        return Claim(link, own, is_firm=True)
    return Claim(
        link, [max(intents, key=lambda name: usage.support(link.sentence.wording.words, name))], False
    )


def _upheld(said: Wording, claims: list[Claim], usage: Usage) -> list[Claim]:
    """The claims that the words which were said bear out.

    A chain covers a long request with whatever fits, so a link alone is no proof of a second request.
    """

    def support(claim: Claim, intents: list[str]) -> float:
        return max(usage.support(said.words[claim.link.first : claim.link.last], name) for name in intents)

    claims = [claim for claim in claims if claim.intents]
    if len(claims) == 1 and claims[0].is_firm:
        return claims
    claims = [claim for claim in claims if claim.is_firm or support(claim, claim.intents) >= _CLEAR_SUPPORT]
    if not claims:
        return []
    main = max(claims, key=lambda claim: support(claim, claim.intents))

    def stands_alone(claim: Claim) -> bool:
        margin = support(claim, claim.intents) - support(claim, main.intents)
        return claim.is_firm and (claim.link.per_word <= _NEARLY_EXACT or margin >= _CLEAR_SUPPORT)

    return [claim for claim in claims if claim is main or stands_alone(claim)]


def parts_of(said: Wording, claims: list[Claim], detections: list[Detection], usage: Usage) -> list[Part]:
    """Neighbouring links with the same intents make one part, and links with none join the part before."""
    parts: list[Part] = []
    for link, intents, is_firm in _upheld(said, claims, usage):
        if not parts or set(intents) != set(parts[-1].intents):
            parts.append(Part(said.edges[link.first], 0, dict.fromkeys(intents, 0.0), []))
        for name in intents:
            confidence = _confidence_of(link) * (1.0 if is_firm else 0.5)
            parts[-1].intents[name] = round(max(parts[-1].intents[name], confidence), 4)
    if not parts and detections:
        parts.append(Part(0, 0, {}, []))
    _share_out(said, parts, detections)
    return parts


def _confidence_of(link: Link) -> float:
    """1 for an exact match and 0.67 at the default threshold, near the share that are right on dev sets."""
    return 1 / (1 + link.per_word / 6)


def _share_out(said: Wording, parts: list[Part], detections: list[Detection]) -> None:
    """Give each token and each mention to a part."""
    if not parts:
        return
    parts[0].first = 0
    starts = [part.first for part in parts]
    for (first, last, label), link, belonging in sorted(detections, key=lambda each: each.phrase):
        confidence = round(_confidence_of(link) ** 0.25 * belonging, 4)
        part = parts[bisect_right(starts, said.edges[first]) - 1]
        part.mentions.append(Mention(said.edges[first], said.edges[last], label, confidence))
    for part, following in zip(parts, [*starts[1:], said.edges[-1]], strict=True):
        part.last = following
