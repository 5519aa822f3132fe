"""Examples and results in a short form: `fly to [oslo](destination)`, or `[oslo](destination:city)`."""

import re

_MARK = re.compile(r"\[([^\]]+)\]\(([^):]+)(?::([^)]+))?\)")


def example(marked, *intents, **fields):
    text, spans, done = "", [], 0
    for mark in _MARK.finditer(marked):
        text += marked[done : mark.start()]
        span = {"start": len(text), "end": len(text) + len(mark[1]), "label": mark[2]}
        spans.append(span | ({"entity": mark[3]} if mark[3] else {}))
        text, done = text + mark[1], mark.end()
    named = {"intents": list(intents)} if intents else {}
    return {"text": text + marked[done:], "spans": spans, **named, **fields}


def corpus(**texts_by_intent):
    return [example(text, intent) for intent, texts in texts_by_intent.items() for text in texts]


def marked(result):
    text = result.text
    for span in sorted(result.spans, key=lambda span: -span.start):
        text = f"{text[: span.start]}[{text[span.start : span.end]}]({span.label}){text[span.end :]}"
    return text


def intents(result):
    return [intent.name for intent in result.intents]
