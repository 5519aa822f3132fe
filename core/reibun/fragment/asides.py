"""Talk about the conversation, such as "one moment", which is neither a request nor an answer."""

from reibun.fragment.habits import is_mostly_aside, stalls
from reibun.fragment.known_phrases import NEW
from reibun.fragment.reader import Reader
from reibun.fragment.verdict import Verdict
from reibun.lexicon import lexicon_for
from reibun.speech import Cue

ASIDE = int(Cue.ASIDE | Cue.IDIOM)
_MOST_UNSEEN = 0.25
_TELLING_FREQUENCY = 2e-4
_CHATTING_SHARE = 0.15
"""An intent with more asides among its examples, as a greeting has, may take others of the sort."""


def takes_aside_for_phrase(verdict: Verdict) -> bool:
    """Whether the input is nothing but cues, such as "operator", and yet was read as a new phrase."""
    return verdict.passage.is_all_cues() and any(step.source == NEW for step in verdict.phrases())


def is_aside(reader: Reader, verdict: Verdict) -> bool:
    """Whether the input is largely about the conversation, and the intent isn't."""
    passage, best = verdict.passage, verdict.best
    is_guess = all(step.source == NEW and step.what not in reader.asked for step in verdict.phrases())
    puts_off_answer = bool(reader.expected) and stalls(passage.cues)
    if verdict.mentions and not (is_guess and puts_off_answer):
        return False
    roles = passage.cues[0][2] if passage.cues[0][:2] == (0, len(passage.words)) else 0
    like_it = reader.model.habits.asides[best.group, stalls(passage.cues)]
    chats = like_it > _CHATTING_SHARE * reader.model.inventory.examples[best.group]
    is_talk = not chats and is_mostly_aside(passage.words, passage.cues)
    if is_talk and _names_request(reader, verdict):
        return False
    # "Not sure" shares its only telling word with the examples of a yes.
    if best.unseen < _MOST_UNSEEN:
        return is_talk and bool(roles or (puts_off_answer and reader.model.inventory.has_spans(best.group)))
    return is_talk or bool(roles & Cue.IDIOM)


def _names_request(reader: Reader, verdict: Verdict) -> bool:
    """Whether a telling word of the intent stands beside the aside: "I can't remember my password"."""
    passage, frequency = verdict.passage, lexicon_for(reader.model.finder.language).frequency
    rest = passage.without(cue[:2] for cue in passage.cues if cue[2] & ASIDE)
    telling = [word for word in rest.words if word.isalpha() and frequency(word) < _TELLING_FREQUENCY]
    return rest is not passage and any(reader.has_word(verdict.best.group, word) for word in telling)
