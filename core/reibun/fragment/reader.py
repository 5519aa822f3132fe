"""Reads passages of one utterance, each as one request."""

import numpy as np

from reibun.alignment import Mention
from reibun.fragment.cuts import bare_cut
from reibun.fragment.hints import Hint, as_array, cue_hints, label_hints, within
from reibun.fragment.inventory import NO_INTENT, SPARE_LABELS
from reibun.fragment.lattice import SKIP, WITHDRAW
from reibun.fragment.model import Model
from reibun.fragment.passages import NEGATES_REQUEST, Passage, question_symbol
from reibun.fragment.read import EXPLAIN, FLUENT, as_meant, read
from reibun.fragment.repairs import first_repair
from reibun.fragment.steps import Candidate, PathStep, Verdict
from reibun.fragment.utterance import ASKED, GIVEN
from reibun.fragment.vote import votes_for
from reibun.jit import Floats, Ints
from reibun.requests import Request
from reibun.tokens import Tokens

_NO_MEANING = np.zeros((1, 0), np.float32)
_MOST_REPAIRS = 8
_RESTATED_COST = 4.0
_EXPECTED_INTENT = 0.15
_USES_EXPECTED_LABEL = 0.1
_ALWAYS_NEGATES = 0.5


class Reader:
    def __init__(self, model: Model, tokens: Tokens, request: Request) -> None:
        self.model, self.request = model, request
        expected = request.expected or ()
        model.vocabulary.trim()
        listed = model.book.listed(tokens, request.entities) if model.entities or request.entities else ()
        self._hints, self._spare_names = label_hints(model.inventory, expected, listed, model.entities)
        self.asked = [hint.value for hint in self._hints if hint.kind == ASKED]
        self._hints += model.stand_ins.hints(tokens.words)
        model.vocabulary.learn(tokens.words)
        self._question = question_symbol(expected)
        self.leanings = self._leanings()
        """What is added to each group's vote."""

    def label_name(self, label: int) -> str:
        return self._spare_names[label] if label < SPARE_LABELS else self.model.inventory.label_names[label]

    def read(self, passage: Passage) -> Verdict:
        """Read a passage, and read again what is left of it as long as its best path finds disfluencies."""
        verdict = self._read_once(passage, fluent=False)
        cost, first_votes = verdict.candidates[0].cost, verdict.votes
        withdrawn: list[tuple[Mention, int | None]] = []
        for turn in range(_MOST_REPAIRS):
            moves = {step.move for step in verdict.steps}
            if SKIP not in moves and WITHDRAW not in moves:
                break
            passage = verdict.passage
            repair = first_repair(passage, verdict.steps)
            for old, new in repair.withdrawn:
                withdrawn.append((self._mention(passage, old, 1.0), new and passage.places[new.first]))
                if new:
                    # Out of its repair, the new phrase may lack the words that showed its label.
                    self._hints.append(
                        Hint(GIVEN, *passage.place(new.first, new.last), new.what, _RESTATED_COST)
                    )
            is_last = WITHDRAW not in moves or turn == _MOST_REPAIRS - 1
            verdict = self._read_once(
                passage.subset(repair.order or range(len(passage.words))), fluent=is_last
            )
        verdict.cost, verdict.first_votes = cost, verdict.votes if withdrawn else first_votes
        verdict.mentions = [
            self._mention(verdict.passage, step, self.model.calibration.confidence(step.confidence))
            for step in verdict.phrases()
        ]
        if withdrawn:
            _link_replacements(verdict, withdrawn)
        return verdict

    def votes(self, passage: Passage) -> Floats:
        """The votes alone, which are much quicker than a reading."""
        arrays, meant = self.model.arrays(), self._array(passage)
        if self._hints:
            meant = as_meant(meant, as_array(within(passage, self._hints)))
        votes, _ = votes_for(arrays.ballot, arrays.words, meant, self._question, self._meaning(passage))
        return votes + self.leanings

    def bare_cut(self, passage: Passage) -> tuple[int, float]:
        """Both sides are given the meaning of the whole, since an encoder is too slow to ask for each."""
        arrays = self.model.arrays()
        return bare_cut(arrays, self._array(passage), self._question, self.leanings, self._meaning(passage))

    def _read_once(self, passage: Passage, *, fluent: bool) -> Verdict:
        hints: list[Hint] = within(passage, self._hints) + cue_hints(passage)
        options = FLUENT * fluent | EXPLAIN * self.request.explain
        candidates, steps, votes = read(
            self.model.arrays(),
            self._array(passage),
            as_array(hints),
            self._question,
            self._leanings_under_negation() if passage.roles & NEGATES_REQUEST else self.leanings,
            self._meaning(passage),
            options,
        )
        searched = [Candidate(int(row[0]), *row[1:]) for row in candidates.tolist()]
        return Verdict(passage, hints, searched, votes.tolist(), list(map(PathStep.from_row, steps.tolist())))

    def _array(self, passage: Passage) -> Ints:
        rows = self.model.vocabulary.rows
        return np.array([[rows[word] for word in passage.words], passage.flags()], np.int32).T.copy()

    def _meaning(self, passage: Passage) -> Floats:
        return self.model.encode([passage.text()]) if self.model.encode else _NO_MEANING

    def _mention(self, passage: Passage, step: PathStep, confidence: float) -> Mention:
        return Mention(*passage.place(step.first, step.last), self.label_name(step.what), confidence)

    def _leanings_under_negation(self) -> Floats:
        """One word turns a sentence round, and the vote alone would weigh it as one among many."""
        leanings, examples = self.leanings.copy(), self.model.inventory.examples
        for group, count in self.model.habits.negating.items():
            leanings[group] += _ALWAYS_NEGATES * min(count / (examples[group] + 1), 1.0)
        return leanings

    def _leanings(self) -> Floats:
        inventory, request = self.model.inventory, self.request
        if not request.expected and request.allowed_intents is None:
            return inventory.leanings
        leanings = inventory.leanings.copy()
        for group, name in enumerate(inventory.group_names):
            if (
                group > NO_INTENT
                and request.allowed_intents is not None
                and name not in request.allowed_intents
            ):
                leanings[group] = -np.inf
            elif name in (request.expected or ()):
                leanings[group] += _EXPECTED_INTENT
            elif any(inventory.uses.get((group, label)) for label in self.asked):
                leanings[group] += _USES_EXPECTED_LABEL
        return leanings


def _link_replacements(verdict: Verdict, withdrawn: list[tuple[Mention, int | None]]) -> None:
    """`withdrawn` pairs each phrase that was taken back with the token where its replacement starts."""
    verdict.withdrawn = [mention for mention, _ in withdrawn]
    verdict.mentions.sort(key=lambda mention: mention.first)
    for old, token in withdrawn:
        for mention in (*verdict.mentions, *verdict.withdrawn):
            if token is not None and mention.first <= token < mention.last:
                mention.replaces = old
