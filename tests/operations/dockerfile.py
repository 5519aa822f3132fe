"""Reads the Dockerfile, as far as it is needed to check it without an engine."""

import shlex
from pathlib import Path
from string import Template

ROOT = Path(__file__).parents[2]


def instructions(name):
    """The arguments of each instruction of one kind, in order."""
    lines = (ROOT / "Dockerfile").read_text(encoding="utf-8").replace("\\\n", " ").splitlines()
    return [line.removeprefix(name).strip() for line in lines if line.startswith(f"{name} ")]


def copies():
    """Each source in the checkout, and where it goes."""
    parts = [shlex.split(line) for line in instructions("COPY") if not line.startswith("--from")]
    return [(source, words[-1]) for words in parts for source in words[:-1]]


def variables(name, known):
    """`known`, and what the ARG or ENV instructions add to it."""
    found = dict(known)
    for line in instructions(name):
        pairs = (word.split("=", 1) for word in shlex.split(line))
        found |= {key: Template(value).substitute(found) for key, value in pairs}
    return found
