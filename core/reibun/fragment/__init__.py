"""The default method: the input is aligned with a chain of pieces of examples, joined anywhere at a cost.

Costs are negative log probabilities, read from counts of the examples.

    text → passage → vote → lattice → readings → corrections → alignment
"""
