"""Reads passages of one utterance, each as one request."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from reibun.alignment import Mention
from reibun.fragment.cue_flags import NEGATES_REQUEST
from reibun.fragment.cuts import bare_cut
from reibun.fragment.findings import Finding, Workings
from reibun.fragment.hints import Hint, as_array, cue_hints, label_hints, within
from reibun.fragment.inventory import NO_INTENT
from reibun.fragment.lattice import PHRASE, WITHDRAW
from reibun.fragment.memory import NO_SYMBOL, START
from reibun.fragment.model import Model
from reibun.fragment.passages import Passage, question_symbol
from reibun.fragment.queries import has_run, poll, runs_at
from reibun.fragment.read import EXPLAIN, FLUENT, WORKINGS, read
from reibun.fragment.repairs import first_repair
from reibun.fragment.table import symbol_of
from reibun.fragment.utterance import ASKED, GIVEN
from reibun.fragment.verdict import Verdict
from reibun.jit import Floats
from reibun.lexicon import lexicon_for
from reibun.requests import Request
from reibun.tokens import Tokens, Words

_NO_MEANING = np.zeros((1, 0), np.float32)
_NO_WORKINGS = Workings(*[np.zeros(0, np.float32)] * 3)
_MOST_REPAIRS = 8
_RESTATED_COST = 4.0
_EXPECTED_INTENT = 0.15
_USES_EXPECTED_LABEL = 0.1
_ALWAYS_NEGATES = 0.5
_COMMON_WORD = 1.5e-3


class Reader:
    __slots__ = (
        "_held",
        "_hints",
        "_options",
        "_question",
        "asked",
        "expected",
        "label_names",
        "leanings",
        "model",
        "request",
    )

    def __init__(self, model: Model, tokens: Tokens, request: Request) -> None:
        self.model, self.request, self.expected = model, request, request.expected or ()
        self.label_names, self.leanings = model.inventory.label_names, model.inventory.leanings
        """By number, and what is added to each group's vote."""
        self.asked: Sequence[int] = ()
        self._question, self._options = START, WORKINGS if model.inventory.several_share else 0
        model.vocabulary.trim()
        self._hints = model.stand_ins.hints(tokens.words)
        if self.expected or model.entities or request.entities:
            self._take_in_labels(tokens)
        if self.expected or request.allowed_intents is not None:
            self._question, self.leanings = question_symbol(self.expected), self._leanings()
            self._options = WORKINGS
        if request.explain:
            self._options = EXPLAIN | WORKINGS
        model.vocabulary.learn(tokens.words)
        self._held = model.held()

    def read(self, passage: Passage) -> Verdict:
        verdict = self._read_once(passage, self._options)
        return self._without_disfluencies(verdict) if verdict.best.is_disfluent else verdict

    def votes(self, passage: Passage) -> Floats:
        """The votes alone, which are much quicker than a reading."""
        hints = as_array(within(passage, self._hints))
        return poll(
            self._held, self._packed(passage), hints, self._question, self.leanings, self._meaning(passage)
        )

    def bare_cut(self, passage: Passage) -> tuple[int, float]:
        """Both sides are given the meaning of the whole, since an encoder is too slow to ask for each."""
        return bare_cut(
            self._held, self._packed(passage), self._question, self.leanings, self._meaning(passage)
        )

    def runs_at(self, passage: Passage, group: int, first: int, last: int) -> tuple[bool, ...]:
        return runs_at(self._held, self._packed(passage), group, first, last)

    def has_word(self, group: int, word: str, after: str | None = None) -> bool:
        """Whether a group's examples have a word outside their phrases."""
        return has_run(
            self._held, group, NO_SYMBOL, symbol_of(after) if after else NO_SYMBOL, symbol_of(word)
        )

    def telling(self, words: Iterable[str]) -> list[str]:
        """Without marks, numerals and the commonest words."""
        frequency = lexicon_for(self.model.finder.language).frequency
        return [word for word in words if word.isalpha() and frequency(word) < _COMMON_WORD]

    def starts_with(self, group: int, words: Words) -> bool:
        """Whether one of a group's examples starts with a word or two."""
        return has_run(self._held, group, *[NO_SYMBOL, START, *map(symbol_of, words)][-3:])

    def _without_disfluencies(self, first: Verdict) -> Verdict:
        """Read again what is left of a passage, for as long as its best path finds disfluencies."""
        verdict = first
        withdrawn: list[tuple[Mention, int | None]] = []
        for turn in range(_MOST_REPAIRS):
            passage = verdict.passage
            repair = first_repair(passage, verdict.steps)
            for old, new in repair.withdrawn:
                mention = Mention(*passage.place(old.first, old.last), self.label_names[old.what], 1.0)
                withdrawn.append((mention, new and passage.places[new.first]))
                if new:
                    # Out of its repair, the new phrase may lack the words that showed its label.
                    place = passage.place(new.first, new.last)
                    self._hints.append(Hint(GIVEN, *place, new.what, _RESTATED_COST))
            is_last = turn == _MOST_REPAIRS - 1 or all(step.move != WITHDRAW for step in verdict.steps)
            rest = passage.subset(repair.order or range(len(passage.words)))
            verdict = self._read_once(rest, self._options | FLUENT * is_last)
            if not verdict.best.is_disfluent:
                break
        verdict.cost = first.cost
        if withdrawn:
            _link_replacements(verdict, withdrawn)
        else:
            verdict.first_votes = first.first_votes
        return verdict

    def _read_once(self, passage: Passage, options: int) -> Verdict:
        hints = within(passage, self._hints) + cue_hints(passage) if self._hints or passage.roles else []
        if self.model.value_hints.kinds:
            hints += self.model.value_hints.of(passage, self.asked)
        found, steps, working_fields = read(
            self._held,
            self._packed(passage),
            as_array(hints),
            self._question,
            self._leanings_under_negation() if passage.roles & NEGATES_REQUEST else self.leanings,
            self._meaning(passage),
            options,
        )
        best = Finding._make(found)
        workings = Workings(*working_fields) if working_fields else _NO_WORKINGS
        names, mentions = self.label_names, []
        for reading, move, first, last, label, _, _, _, confidence, _ in steps:
            if move == PHRASE and not reading:
                mentions.append(Mention(first, last, names[label], confidence))
        if passage.places != range(len(passage.written)):
            _move_to_tokens(passage, mentions)
        return Verdict(passage, hints, best, steps, workings, workings.votes, best.cost, mentions, [])

    def _take_in_labels(self, tokens: Tokens) -> None:
        """Those that were asked for, and those of the listed phrases."""
        model = self.model
        listed = model.book.listed(tokens, self.request.entities)
        hints, spare_names = label_hints(model.inventory, self.expected, listed, model.entities)
        self.asked, self._hints = [hint.value for hint in hints if hint.kind == ASKED], hints + self._hints
        if spare_names:
            self.label_names = spare_names + self.label_names[len(spare_names) :]

    def _packed(self, passage: Passage) -> bytes:
        rows = map(self.model.vocabulary.rows.__getitem__, passage.words)
        return array("i", [*rows, *passage.flags]).tobytes()

    def _meaning(self, passage: Passage) -> Floats:
        return (
            self.model.meanings([passage.tokens.joined(passage.places)])
            if self.model.encoder
            else _NO_MEANING
        )

    def _leanings_under_negation(self) -> Floats:
        """One word turns a sentence round, and the vote alone would weigh it as one among many."""
        leanings, examples = self.leanings.copy(), self.model.inventory.examples
        for group, count in self.model.habits.negating.items():
            leanings[group] += _ALWAYS_NEGATES * min(count / (examples[group] + 1), 1.0)
        return leanings

    def _leanings(self) -> Floats:
        inventory, request = self.model.inventory, self.request
        leanings = inventory.leanings.copy()
        for group, name in enumerate(inventory.group_names):
            if (
                group > NO_INTENT
                and request.allowed_intents is not None
                and name not in request.allowed_intents
            ):
                leanings[group] = -np.inf
            elif name in self.expected:
                leanings[group] += _EXPECTED_INTENT
            elif any(inventory.uses.get((group, label)) for label in self.asked):
                leanings[group] += _USES_EXPECTED_LABEL
        return leanings


def _move_to_tokens(passage: Passage, mentions: list[Mention]) -> None:
    for mention in mentions:
        meant = passage.places[mention.first : mention.last]
        mention.first, mention.last = start, end = passage.place(mention.first, mention.last)
        if end - start > len(meant):
            mention.meant = [at for at in meant if start <= at < end]


def _link_replacements(verdict: Verdict, withdrawn: list[tuple[Mention, int | None]]) -> None:
    """`withdrawn` pairs each phrase that was taken back with the token where its replacement starts."""
    verdict.withdrawn = [mention for mention, _ in withdrawn]
    verdict.mentions.sort(key=lambda mention: mention.first)
    for old, token in withdrawn:
        for mention in (*verdict.mentions, *verdict.withdrawn):
            if token is not None and mention.first <= token < mention.last:
                mention.replaces = old
