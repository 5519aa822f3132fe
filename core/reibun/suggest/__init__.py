"""Drafts a thesaurus from a project's examples, for a person to edit."""

from reibun.suggest.draft import suggest_thesaurus

__all__ = ["suggest_thesaurus"]
