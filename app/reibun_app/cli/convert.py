"""`reibun convert`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from reibun.dataset import Dataset
from reibun_app.cli import options
from reibun_app.cli.files import add_files, read_file, write_file
from reibun_app.cli.terminal import say


def convert(
    file: Annotated[Path, Argument(help="A file, a folder or a zip.")],
    to: Annotated[
        str,
        Option(
            metavar="FORMAT",
            help="jsonl, entities, thesaurus, archive, csv, tsv, xlsx, rasa-yaml, rasa-json, conll "
            "or thesaurus-csv.",
        ),
    ],
    from_format: Annotated[
        str | None,
        Option(
            "--from",
            metavar="FORMAT",
            help="Any of those, or json, snips, dialogflow, luis, alexa, massive, outline or skos. "
            "[default: told from the file]",
        ),
    ] = None,
    out: options.Out = None,
    entities: options.Entities = None,
    thesaurus: options.Thesaurus = None,
    language: options.Language = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Write a file in another format, and list what is lost."""
    data = read_file(
        file,
        None,
        all_notes=True,
        format=from_format,
        encoding=encoding,
        language=language,
        keep_repeats=True,
    )
    add_files(data, entities, thesaurus, encoding=encoding, language=language or data.language)
    if language:
        data.language = language
        data.settings = data.settings and data.settings_with(language=language)
    say(f"Read as {data.format}: {_contents(data)}.")
    write_file(data, to, out, inputs=[file, entities, thesaurus])


def _contents(data: Dataset) -> str:
    counts = {
        "example": len(data.examples),
        "intent": len({name for example in data.examples for name in example.intents or ()}),
        "span": sum(len(example.spans or ()) for example in data.examples),
        "entity type": len(data.entities),
        "thesaurus word": 0 if data.thesaurus is None else data.thesaurus.word_count,
    }
    return (
        ", ".join(f"{count:,} {name}{'s' * (count > 1)}" for name, count in counts.items() if count)
        or "nothing"
    )
