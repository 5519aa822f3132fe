import pytest

from tests.formats.helpers import notes, read, refusal

TREE = {"time": {"weekday": ["monday", "tuesday"], "month": ["may"]}, "place": ["room"]}
PREFIXES = "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .\n"


def rows(dataset):
    return {("/".join(path), word) for path, word in dataset.thesaurus.rows()}


@pytest.mark.parametrize(
    "content",
    [
        "layer 1,layer 2,word\ntime,weekday,monday\ntime,weekday,tuesday\ntime,month,may\nplace,,room\n",
        "Word;Level 2;Level 1\nmonday;weekday;time\ntuesday;;\nmay;month;\nroom;;place\n",
        'category,words\ntime > weekday,"monday, tuesday"\ntime/month,may\nplace,room\n',
        "time\n  weekday: monday, tuesday\n  month\n    may\nplace\n  room\n",
        "# Ours\r\n- time\r\n\t- weekday\r\n\t\t- monday\r\n\t\t- tuesday\r\n"
        "\r\n\t- month: may\r\n- place: room",
    ],
)
def test_a_thesaurus_reads_the_same_from_tables_and_outlines(content):
    assert read(content, kind="thesaurus").thesaurus == read(TREE, format="thesaurus").thesaurus


def test_unclear_layers_are_refused():
    assert "Line 2: A category is missing" in refusal("layer 1,layer 2,word\n,weekday,monday\n")
    assert "Line 3: Tabs and spaces" in refusal("a\n  b: x\n\tc\n", format="outline")


def test_skos_links_are_read_in_both_directions_in_one_language():
    turtle = PREFIXES + (
        ':drink s:prefLabel "drink"@en, "飲み物"@ja ; s:narrower :coffee . :coffee s:prefLabel "coffee " .\n'
        ':tea s:prefLabel "tea"@en, "お茶"@ja ; s:altLabel "cuppa"@en ; s:broader :drink .'
    )
    english = read(turtle)
    assert rows(english) == {
        ("drink", "drink"),
        ("drink/coffee", "coffee"),
        ("drink/tea", "tea"),
        ("drink/tea", "cuppa"),
    }
    assert "the languages ja" in notes(english)
    assert ("飲み物/お茶", "お茶") in rows(read(turtle, language="ja-JP"))


def test_a_skos_graph_becomes_a_tree_that_keeps_every_word():
    turtle = PREFIXES + (
        ':a s:prefLabel "a" ; s:broader :b, :a . :b s:prefLabel "b" ; s:broader :a .\n'
        ':one s:prefLabel "bank" . :two s:prefLabel "bank" . :c s:prefLabel "c" ; s:broader :one, :two .'
    )
    dataset = read(turtle)
    assert {("bank/c", "c"), ("bank (2)/c", "c"), ("a/b", "b")} <= rows(dataset)
    assert "circle" in notes(dataset)


def test_concepts_with_many_parents_do_not_multiply():
    ladder = "".join(
        f':{side}{n} s:prefLabel "{side}{n}" ; s:broader :l{n - 1}, :r{n - 1} .\n'
        for n in range(1, 60)
        for side in "lr"
    )
    dataset = read(PREFIXES + ladder)
    assert dataset.thesaurus.word_count == 118
    assert len(rows(dataset)) < 250


def test_rdf_xml_is_read_but_its_entities_are_refused(tmp_path):
    (tmp_path / "other").write_text("elsewhere")
    document = (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" '
        'xmlns:s="http://www.w3.org/2004/02/skos/core#">'
        '<s:Concept rdf:about="urn:a"><s:prefLabel>{}</s:prefLabel></s:Concept></rdf:RDF>'
    )
    assert rows(read(document.format("tea"))) == {("tea", "tea")}
    declaration = f'<!DOCTYPE r [<!ENTITY e SYSTEM "{(tmp_path / "other").as_uri()}">]>'
    assert "without entities" in refusal(declaration + document.format("&e;"))


def test_broken_turtle_names_its_line():
    assert refusal(PREFIXES + ':a s:prefLabel "a" .\n:b x:y "b" .', "a.ttl").startswith("Line 3:")
