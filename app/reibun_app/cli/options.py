"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from reibun.fields import Method as MethodName
from reibun.settings import Settings


def _setting(name: str, **options: Any) -> Any:
    field = Settings.model_fields[name]
    return Option(help=f"{field.description} [default: {field.default}]", **options)


Examples = Annotated[
    Path, Option(help="The examples: a file or a folder, in any format that can be imported.")
]
Entities = Annotated[Path | None, Option(help="Entity lists, which add to any in the examples' file.")]
Thesaurus = Annotated[Path | None, Option(help="A thesaurus.")]
Format = Annotated[
    str | None,
    Option(metavar="NAME", help="The format of the examples, where it can't be told from the file."),
]
Encoding = Annotated[str, Option(metavar="NAME", help="The encoding of the files, such as cp1252 or cp932.")]
Encoder = Annotated[str | None, Option(metavar="NAME", help="A sentence encoder, to help choose the intent.")]
Language = Annotated[
    str | None, Option(metavar="TAG", help="Such as en, de-CH or ja. [default: what the file says, or en]")
]
Method = Annotated[MethodName | None, _setting("method")]
Timezone = Annotated[str | None, _setting("timezone", metavar="NAME")]
Deletion = Annotated[float | None, _setting("deletion")]
Insertion = Annotated[float | None, _setting("insertion")]
UnknownDistance = Annotated[float | None, _setting("unknown_distance")]
Threshold = Annotated[float | None, _setting("threshold")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Out = Annotated[Path | None, Option("--out", "-o", help="The file to write. [default: standard output]")]
