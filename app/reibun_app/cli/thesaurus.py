"""`reibun thesaurus`"""

from typing import Annotated, Literal

from typer import Option

from reibun.dataset import Dataset
from reibun_app.cli import options
from reibun_app.cli.files import read_project, write_file
from reibun_app.cli.terminal import progress_bar


def suggest(
    examples: options.Examples,
    entities: options.Entities = None,
    language: options.Language = None,
    to: Annotated[Literal["thesaurus", "thesaurus-csv"], Option(help="JSON, or a table.")] = "thesaurus",
    out: options.Out = None,
    format: options.Format = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Draft a thesaurus from the words of the examples, for you to edit."""
    from reibun.suggest import suggest_thesaurus

    project = read_project(examples, entities, None, format=format, encoding=encoding, language=language)
    with progress_bar("Grouping words"):
        draft = suggest_thesaurus(project.data.examples, project.data.entities, project.settings.language)
    write_file(Dataset(thesaurus=draft), to, out, inputs=[examples, entities])
