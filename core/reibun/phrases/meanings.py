"""What a phrase means under a label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import JsonValue

from reibun.alignment import Mention
from reibun.distance import WordDistance
from reibun.phrases.lists import PhraseList
from reibun.phrases.senses import Sense, decoded
from reibun.phrases.stored import StoredPhrases
from reibun.requests import Request
from reibun.settings import Settings
from reibun.tokens import Tokens


class Meaning(NamedTuple):
    entity: str
    value: JsonValue
    alternatives: list[JsonValue] | None = None
    features: Sequence[tuple[str, JsonValue]] = ()


@dataclass(slots=True)
class Meanings:
    """All that bears on one label."""

    entity: str
    lists: Mapping[str, PhraseList]
    stored: list[StoredPhrases]
    distance: WordDistance
    settings: Settings

    def of(
        self,
        tokens: Tokens,
        mention: Mention,
        request: Request,
        own_lists: Mapping[str, PhraseList],
        sense: Sense | None = None,
    ) -> Meaning | None:
        words, text = tokens.words[mention.first : mention.last], tokens.quote(mention.first, mention.last)
        sense = sense or self.stored[0].sense(words)
        features = decoded(sense.features) if sense else []
        if sense and sense.own:
            return Meaning(self.entity, decoded(sense.own)[0][1], None, features)
        for name, phrases in (*own_lists.items(), *self.lists.items()):
            if values := phrases.values_of(words, text) or phrases.values_like(words):
                return Meaning(name, values[0], [*values[1:]] or None, features)
        return Meaning(self.entity, text, None, features)
