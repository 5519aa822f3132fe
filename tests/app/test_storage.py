from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from reibun.entities import EntityType
from reibun.examples import Example
from reibun.thesaurus import Thesaurus
from reibun_app.errors import StartupError
from reibun_app.storage import edits, entities, examples, projects, schema, thesaurus
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import VERSION_TABLE, migrate


@contextmanager
def writing(database):
    with database.writing() as connection, projects.revising(connection, "default", "test") as draft:
        yield draft


@contextmanager
def reading(database):
    with database.reading() as connection:
        yield projects.latest(connection, "default")


def save(database, text, **fields):
    with writing(database) as draft:
        examples.save(draft, [Example(text=text, **fields)])
    return draft.revision


def test_migrations_make_the_declared_schema(database):
    with database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []


def test_a_database_newer_than_the_code_is_refused(database):
    with database.writing() as connection:
        connection.execute(sa.text(f"UPDATE {VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(StartupError, match="newer Reibun"):
        migrate(database)


def test_sqlite_commits_durably_in_wal_mode(sqlite_url):
    with closing(Database(f"sqlite:///{sqlite_url}")) as database, database.writing() as connection:
        assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2


@pytest.mark.parametrize("address", ["mysql://localhost/x", "sqlite://", ":memory:", "postgresql://a:b:c"])
def test_an_address_that_cannot_work_says_what_would(address):
    with pytest.raises(StartupError, match="sqlite:///PATH"):
        Database(address)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes " * 100)
    with closing(Database(str(path))) as database, pytest.raises(StartupError, match="not a database"):
        migrate(database)
    assert path.read_text() == "my notes " * 100


def test_a_password_is_never_shown():
    assert "hunter2" not in str(Database("postgresql://me:hunter2@localhost/x?password=hunter2"))


def test_every_past_revision_can_be_read(database):
    first = save(database, "hello", intents=["greet"])
    second = save(database, "Hello", intents=["wave"])
    with writing(database) as draft:
        examples.remove(draft, Example(text="hello").id)
    with reading(database) as latest:
        history = [list(examples.stream(latest.at(number))) for number in (0, first, second, latest.revision)]
    assert [[one.intents for one in stored] for stored in history] == [[], [("greet",)], [("wave",)], []]


def test_a_write_that_changes_nothing_makes_no_revision(database):
    assert save(database, "hello") == save(database, "hello") == 1


def test_a_write_that_fails_leaves_nothing(database):
    with pytest.raises(ZeroDivisionError), writing(database) as draft:
        examples.save(draft, [Example(text="hello")])
        raise ZeroDivisionError
    with reading(database) as latest:
        assert (latest.revision, list(examples.stream(latest))) == (0, [])


def test_writers_at_the_same_time_get_a_revision_each(database):
    with ThreadPoolExecutor(6) as pool:
        revisions = list(pool.map(lambda number: save(database, f"text {number}"), range(18)))
    assert sorted(revisions) == list(range(1, 19))


def test_edits_are_told_revision_by_revision(database):
    tree = Thesaurus.from_tree({"day": ["monday"]})
    with writing(database) as draft:
        entities.put(draft, "city", EntityType.model_validate(["Oslo", "Rome"]))
    with writing(database) as draft:
        entities.edit(draft, "city", {"Kyoto": ("京都",)}, ["Rome"])
    with writing(database) as draft:
        thesaurus.put(draft, tree)
        examples.save(draft, [Example(text="come and gone")])
        examples.remove(draft, Example(text="come and gone").id)
    with writing(database) as draft:
        entities.remove(draft, "city")
    with reading(database) as latest:
        assert edits.since(latest, 0) == [
            edits.Edit(entity_types={"city": EntityType.model_validate(["Oslo", "Rome"])}),
            edits.Edit(values={"city": {"Rome": None, "Kyoto": ("京都",)}}),
            edits.Edit(changes_thesaurus=True, thesaurus=tree),
            edits.Edit(entity_types={"city": None}),
        ]


def test_a_proposed_base_that_an_import_overtook_is_not_adopted(database):
    save(database, "one")
    with database.writing() as connection:
        projects.propose_base(connection, "default", replacing=0)
    with writing(database) as draft:
        draft.rebase = True
        examples.save(draft, [Example(text="two")])
    with database.writing() as connection:
        projects.adopt_base(connection, "default", 1)
        head = projects.head_of(connection, "default")
    assert (head.revision, head.base, head.next_base) == (2, 2, None)


def test_deleting_a_project_erases_its_history(database):
    save(database, "secret", intents=["a"])
    save(database, "secret", intents=["b"])
    with database.writing() as connection:
        projects.delete(connection, "default")
        left = [connection.execute(table.select()).all() for table in (schema.examples, schema.example_tags)]
    assert left == [[], []]


def test_one_edit_takes_no_more_database_steps_in_a_larger_project(sqlite_url):
    def steps_of_an_edit(text):
        steps = []
        with writing(database) as draft:
            draft.connection.connection.set_progress_handler(lambda: steps.append(1), 10)
            examples.save(draft, [Example(text=text, intents=["a"])])
            entities.edit(draft, "word", {text: ()})
            edits.since(draft.at(draft.revision), draft.revision - 1)
            draft.connection.connection.set_progress_handler(None, 0)
        return len(steps)

    with closing(Database(sqlite_url)) as database:
        migrate(database)
        counts = []
        for size in (10, 1000):
            texts = [f"text {number}" for number in range(size)]
            with writing(database) as draft:
                examples.save(draft, [Example(text=text, intents=["a"]) for text in texts])
                entities.put(draft, "word", EntityType.model_validate(texts))
            counts.append(steps_of_an_edit(f"one more than {size}"))
    assert counts[1] < 2 * counts[0]
