"""The `fragment` method, from tokens to an alignment."""

from collections.abc import Mapping
from itertools import accumulate

from reibun.alignment import Alignment, Mention, Part
from reibun.examples import Example
from reibun.fragment.adjacent import drop_unmeant
from reibun.fragment.decision import decide
from reibun.fragment.denials import DENYING
from reibun.fragment.explanation import Explainer
from reibun.fragment.inventory import NO_INTENT
from reibun.fragment.model import Model
from reibun.fragment.negation import NEGATING, Scopes, flag_negated
from reibun.fragment.passages import fillers_in, passage_of
from reibun.fragment.reader import Reader
from reibun.fragment.splitting import split
from reibun.fragment.stances import settle
from reibun.fragment.verdict import Verdict
from reibun.requests import Request
from reibun.results import rounded
from reibun.speech import Cue
from reibun.tokens import Tokens

_PREFERENCE = int(Cue.PREFERENCE)
_FALLS_WITH_INTENT = 0.3


def align(model: Model, tokens: Tokens, request: Request, examples: Mapping[str, Example]) -> Alignment:
    """The alignment of an utterance that has words."""
    reader = Reader(model, tokens, request)
    passage = passage_of(tokens, model.finder)
    passage = passage.without(fillers_in(passage)) if passage.cues else passage
    whole = reader.read(passage)
    if reader.asked and not whole.mentions and whole.best.group == NO_INTENT:
        # Examples of answers tie their question to having no intent, and this is no answer.
        reader = Reader(model, tokens, request.model_copy(update={"expected": None}))
        whole = reader.read(passage)
    alignment = Alignment([], [], [] if request.explain else None, whole.cost)
    requests = split(reader, passage, whole) if model.inventory.has_intents else [(whole, False)]
    for own, retracted in requests:
        verdict = _prefer(reader, own) if own.passage.roles & _PREFERENCE else own
        if len(verdict.mentions) > 1:
            drop_unmeant(reader, verdict)
        is_denying = verdict.passage.roles & DENYING
        if verdict.passage.roles & NEGATING and not retracted:
            flag_negated(reader, verdict)
        if is_denying and not retracted:
            others = [other for other, is_gone in requests if other is not own and not is_gone]
            verdict, intents = settle(reader, verdict, others)
        else:
            intents = None if retracted else decide(reader, verdict)
        first, last = (0, len(tokens.words)) if len(requests) == 1 else _extent(verdict)
        if intents is not None:
            alignment.parts.append(Part(first, last, intents, _mentions_under(intents, verdict)))
            alignment.withdrawn += verdict.withdrawn
        elif retracted:
            alignment.withdrawn += [*verdict.withdrawn, *verdict.inherited, *verdict.mentions]
        if intents is None and is_denying:
            alignment.refuses = True
        if alignment.matches is not None:
            explainer = Explainer(reader, model.piece_index(), examples)
            alignment.matches += explainer.matches(verdict, range(first, last), intents is not None)
    return alignment


def _mentions_under(intents: dict[str, float], verdict: Verdict) -> list[Mention]:
    mentions = verdict.mentions
    if verdict.inherited or verdict.withdrawn:
        # A repair moves words, and a span may then reach across another.
        mentions = sorted([*verdict.inherited, *mentions], key=lambda mention: (mention.first, -mention.last))
        ends = accumulate((mention.last for mention in mentions), max, initial=0)
        mentions = [mention for mention, end in zip(mentions, ends, strict=False) if mention.first >= end]
    # Spans were chosen given the intent. Under a wrong one, some of them are wrong too.
    kept = 1 - _FALLS_WITH_INTENT * (1 - max(intents.values())) if intents else 1.0
    for mention in mentions:
        mention.confidence = rounded(mention.confidence * kept)
    return mentions


def _extent(verdict: Verdict) -> tuple[int, int]:
    places = [
        *verdict.passage.places,
        *(
            at
            for mention in (*verdict.mentions, *verdict.withdrawn, *verdict.inherited)
            for at in (mention.first, mention.last - 1)
        ),
    ]
    return min(places), max(places) + 1


def _prefer(reader: Reader, verdict: Verdict) -> Verdict:
    """Withdraw what follows "instead of", unless the examples mark that, as an old date may be marked."""
    passage = verdict.passage
    passed = Scopes(passage, verdict.mentions).passed_over()
    numbers, marked = reader.model.inventory.label_numbers, reader.model.habits.after_preference
    passed = [each for each in passed if not marked[numbers.get(each[2].label, 0)]]
    if not passed or len(passed) == len(verdict.mentions):
        return verdict
    again = reader.read(passage.without((first, last) for first, last, _ in passed))
    again.inherited = verdict.inherited
    again.withdrawn += verdict.withdrawn + [mention for _, _, mention in passed]
    return again
