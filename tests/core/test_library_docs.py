import re
from pathlib import Path

from reibun import Settings

PAGE = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")


def test_the_examples_of_the_library_page_run():
    blocks = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    assert blocks
    for code in blocks:
        assert "assert" in code
        exec(code, {})


def test_every_setting_is_on_the_library_page():
    assert [name for name in Settings.model_fields if f"`{name}`" not in PAGE] == []
