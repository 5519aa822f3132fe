"""The paper's methods, which align an input with whole examples."""

from reibun.whole.methods import WholeExamples

__all__ = ["WholeExamples"]
