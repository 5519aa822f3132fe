"""The fit of the network that weighs a recogniser's hypotheses."""
