"""The `reibun` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import sys

import typer
from pydantic import ValidationError

from reibun.errors import InvalidDataError, ReibunError, faults_of
from reibun_app.cli import keys
from reibun_app.cli.backup import backup, move, restore
from reibun_app.cli.bootstrap import bootstrap
from reibun_app.cli.check import check
from reibun_app.cli.convert import convert
from reibun_app.cli.evaluate import evaluate
from reibun_app.cli.extract import extract
from reibun_app.cli.serve import serve
from reibun_app.cli.sync import pull, push
from reibun_app.cli.terminal import say
from reibun_app.cli.thesaurus import suggest
from reibun_app.cli.worker import worker

app = typer.Typer(
    help="Intents and semantic features from spontaneous speech, by alignment with stored examples.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in serve, worker, extract, evaluate, check, convert, bootstrap, push, pull, backup, restore, move:
    app.command()(command)

thesaurus_commands = typer.Typer(help="Work on a thesaurus.", no_args_is_help=True, rich_markup_mode=None)
thesaurus_commands.command()(suggest)
app.add_typer(thesaurus_commands, name="thesaurus")
app.add_typer(keys.commands, name="keys")


def main() -> None:
    try:
        app(prog_name="reibun")
    except ReibunError as error:
        _fail(str(error))
    except ValidationError as error:
        _fail(str(InvalidDataError(faults_of(error))))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> None:
    say(f"Error: {message}")
    sys.exit(2)
