"""Chooses among a recogniser's hypotheses.

`guesses` gives each distinct text a chance, `claims` gathers the evidence on each intent and span that any of
them has, and `choice` weighs that evidence and picks the text.
"""
