import struct

import pytest

from reibun import formats
from reibun.errors import InvalidDataError
from reibun.formats.bundles import zipped
from tests.formats.helpers import read, refusal

HELLO = b'{"text": "hello"}\n'


def test_a_zip_of_one_file_is_that_file():
    assert read(zipped({"folder/mine.jsonl": HELLO})).examples == read(HELLO).examples


def test_a_zip_that_unpacks_to_far_more_than_its_size_is_refused():
    assert "the limit is 16 MB" in refusal(zipped({"examples.jsonl": b" " * (20 << 20)}))


def test_a_zip_that_understates_its_size_is_refused():
    packed = zipped({"examples.jsonl": b" " * (20 << 20)})
    assert "not a whole zip" in refusal(packed.replace(struct.pack("<I", 20 << 20), struct.pack("<I", 10)))


def test_a_cut_off_zip_is_refused():
    assert "not a whole zip" in refusal(zipped({"examples.jsonl": HELLO})[:-30])


def test_names_in_a_zip_never_reach_the_disk(tmp_path):
    dataset = read(zipped({"examples.jsonl": HELLO, str(tmp_path / "left.json"): b"{}"}))
    assert len(dataset.examples) == 1
    assert list(tmp_path.iterdir()) == []


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    (tmp_path / "outside.jsonl").write_bytes(HELLO)
    (tmp_path / "project").mkdir()
    (tmp_path / "project/examples.jsonl").symlink_to(tmp_path / "outside.jsonl")
    with pytest.raises(InvalidDataError, match="is a link"):
        formats.read_path(tmp_path / "project")
