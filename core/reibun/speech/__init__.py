"""The words with which speakers hesitate, correct themselves, negate and go on to another request."""

from reibun.speech.cues import CORRECTING, Cue, CueFinder, Cues, cue_finder_for, words_in

__all__ = ["CORRECTING", "Cue", "CueFinder", "Cues", "cue_finder_for", "words_in"]
