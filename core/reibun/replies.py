"""A plain yes, no or "pardon" in words that no example has gets the intent of the stored ones."""

from collections.abc import Mapping

from reibun.examples import Example
from reibun.recall import stored_example
from reibun.requests import Request
from reibun.results import Intent, Match, Piece, Result, Step
from reibun.speech.replies import Replies
from reibun.tokens import Tokens

_CONFIDENCE = 0.9


def as_reply(
    result: Result, tokens: Tokens, request: Request, examples: Mapping[str, Example], replies: Replies
) -> Result:
    """For a result without spans. Another intent stands unless a reply was asked for: "go ahead" may move."""
    if not (sense := replies.sense_of(tokens.words)):
        return result
    found = [(each, stored_example(examples, words, request)) for words, each in replies.senses.items()]
    stored = [(each, example) for each, example in found if example and example.intents and not example.spans]
    own = [example for each, example in stored if each == sense]
    if len({example.intents for example in own}) != 1:
        return result
    wanted, given = set(own[0].intents or ()), {intent.name for intent in result.intents}
    of_replies = {name for _, example in stored for name in example.intents or ()}
    if given != wanted and (given <= of_replies or wanted <= set(request.expected or ())):
        return _like(own[0], tokens, request.explain)
    return result


def _like(example: Example, tokens: Tokens, explain: bool) -> Result:
    start, end, names = tokens.starts[0], tokens.ends[-1], list(example.intents or ())
    step = Step("substitute", start, end, tokens.text[start:end], example.text, 0.0)
    match = Match(True, names, [], 0.0, [Piece(example.id, example.text, start, end, [step])])
    intents = [Intent(name, _CONFIDENCE, start, end) for name in names]
    return Result(tokens.text, intents, [], [], matches=[match] if explain else None)
