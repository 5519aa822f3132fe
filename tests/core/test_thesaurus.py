import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.distance import WordDistance
from reibun.errors import InvalidDataError
from reibun.settings import Settings
from reibun.thesaurus import MAX_DISTANCE, Thesaurus
from reibun.tokens import words_of

TREE = Thesaurus.from_tree(
    {
        "time": {"weekday": ["Monday", "Friday"], "month": ["May", "June"]},
        "place": ["meeting room", "meeting", "会議室", "会議"],
        "name": ["May", "Sato"],
        "media": ["movie"],
        "coating": ["film"],
        "unused": [],
    }
)

rows = st.lists(
    st.tuples(
        st.lists(st.sampled_from(["a", "name", "words"]), min_size=1, max_size=4).map(tuple),
        st.sampled_from([None, "one", "two", "three", "two three", "四"]),
    ),
    max_size=12,
)


@pytest.mark.parametrize(
    ("a", "b", "distance"),
    [
        ("monday", "MONDAY", 0),
        ("monday", "friday", 1.5),
        ("monday", "june", 2.4),
        ("monday", "会議室", MAX_DISTANCE),
        ("may", "sato", 1.5),
        ("may", "june", 1.5),
        ("monday", "sunday", None),
    ],
)
def test_distance_grows_with_the_height_of_the_lowest_common_category(a, b, distance):
    assert TREE.distance(words_of(a), words_of(b)) == distance


def test_find_takes_the_longest_word():
    assert TREE.find(words_of("a meeting room, a meeting")) == [(1, 3), (5, 6)]
    assert TREE.find(words_of("会議室で会議")) == [(0, 3), (4, 6)]


@given(rows)
def test_trees_and_rows_read_back_as_they_were(given_rows):
    thesaurus = Thesaurus.from_rows(given_rows)
    assert Thesaurus.from_tree(thesaurus.to_tree()).to_tree() == thesaurus.to_tree()
    assert Thesaurus.from_rows(thesaurus.rows()).to_tree() == thesaurus.to_tree()


@given(rows)
def test_kin_are_all_other_words_nearest_first_whatever_the_order_of_rows(given_rows):
    word = ("one",)
    given_rows = [*given_rows, (("a",), "one")]
    thesaurus = Thesaurus.from_rows(given_rows)
    kin = list(thesaurus.kin(word))
    assert kin == list(Thesaurus.from_rows(reversed(given_rows)).kin(word))
    assert len(kin) == thesaurus.word_count - 1
    assert [distance for _, distance in kin] == sorted(thesaurus.distance(word, other) for other, _ in kin)


def test_a_node_a_list_of_nodes_and_the_shorthand_are_the_same_tree():
    node = {"name": "time", "children": [{"name": "weekday", "words": ["monday"]}]}
    shorthand = Thesaurus.from_tree({"time": {"weekday": ["monday"]}})
    assert Thesaurus.from_tree(node) == Thesaurus.from_tree([node]) == shorthand


def nested(depth):
    tree = ["word"]
    for _ in range(depth):
        tree = {"layer": tree}
    return tree


@pytest.mark.parametrize(
    ("tree", "message"),
    [
        (["monday"], "no category"),
        ({"day": [3]}, "under 'day': 3 is neither a word nor a category"),
        ({"day": [" "]}, "word is empty"),
        ({"day": ["a\0"]}, "NUL"),
        ({"day": ["a" * 501]}, "500 characters"),
        ({"name": "day", "word": ["monday"]}, "no 'word'"),
        ({"words": ["monday"]}, "no `name`"),
        (nested(5000), "32 layers"),
    ],
)
def test_a_faulty_tree_is_refused_with_the_reason(tree, message):
    with pytest.raises(InvalidDataError, match=message):
        Thesaurus.from_tree(tree)


def between(a, b, thesaurus=TREE, **options):
    return WordDistance(thesaurus, Settings(**options)).between_phrases(words_of(a), words_of(b))


def test_the_thesaurus_comes_before_vectors_and_vectors_before_the_fixed_distance():
    assert between("movie", "film") == MAX_DISTANCE
    assert 1.5 <= between("movie", "film", None) < 3
    assert between("movie", "potato") == Settings().unknown_distance
    assert between("movie", "potato", unknown_distance=2.5) == 2.5


def test_phrases_are_aligned_word_by_word_with_the_penalties():
    assert between("on monday", "on friday") == 1.5
    assert between("the meeting room", "会議室") == 5 + 1.5
    assert between("monday", "on monday") == 3
