import pytest

from tests.app.harness import PROJECT, refusal, serving

CALLS = f"{PROJECT}/corpora/calls"
LINES = [{"text": "to Zürich", "expected": []}, {"text": "rome", "expected": ["city"]}]
TABLE = "text;expected\r\nto Zürich;\r\n\r\nrome;city\r\n"


@pytest.mark.parametrize(
    "given",
    [
        {"json": {"utterances": ["to Zürich", " ", LINES[1]]}},
        {"files": {"file": ("calls.csv", TABLE.encode("utf-8-sig"))}},
        {"content": TABLE.encode(), "headers": {"content-type": "text/csv; charset=utf-8"}},
        {"content": TABLE.encode("cp1252"), "params": {"format": "csv", "encoding": "cp1252"}},
    ],
)
def test_a_corpus_comes_as_json_as_a_form_or_as_the_body(sqlite_url, given):
    with serving(sqlite_url) as client:
        assert client.put(CALLS, **given).json() == {"name": "calls", "utterances": 2}
        assert client.get(CALLS).json()["items"] == LINES


def test_a_corpus_is_paged_replaced_and_deleted_without_a_revision(client):
    texts = [f"line {number}" for number in range(2500)]
    assert client.put(CALLS, json={"utterances": texts}).status_code == 201
    for offset, limit in (0, 3), (995, 1000), (2490, 100), (9000, 5), (1000, 0):
        page = client.get(CALLS, params={"offset": offset, "limit": limit}).json()
        assert ([line["text"] for line in page["items"]], page["total"]) == (texts[offset:][:limit], 2500)
    assert client.put(CALLS, json={"utterances": ["one"]}).status_code == 200
    assert client.get(f"{PROJECT}/corpora").json()["items"] == [{"name": "calls", "utterances": 1}]
    assert client.delete(CALLS).status_code == 204
    assert "no corpus 'calls'" in refusal(client.get(CALLS), 404)
    assert client.get(PROJECT).json()["revision"] == 0


def test_a_faulty_corpus_leaves_the_stored_one(sqlite_url):
    with serving(sqlite_url, max_upload_mb=1) as client:
        client.put(CALLS, json={"utterances": LINES})
        assert "empty" in refusal(client.put(CALLS, json={"utterances": [""]}), 422)
        assert "no utterances" in refusal(client.put(CALLS, files={"file": ("a.txt", b"\n")}), 422)
        assert "`file`" in refusal(client.put(CALLS, files={"corpus": ("a.txt", b"hello")}), 422)
        assert "-F file=@" in refusal(client.put(CALLS, content="fly to oslo"), 422)
        assert "REIBUN_MAX_UPLOAD_MB" in refusal(client.put(CALLS, content=b"a\n" * 2**20), 413)
        assert client.get(CALLS).json()["items"] == LINES
