import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, inspect, select, text

from bot.standin import StandIn
from storage import schema
from storage.claim import Taken
from storage.database import Database
from storage.errors import UnusableDatabase
from storage.models import Answer, Base
from tests.process.boards import seed

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{newest}"

def upgrade():
    with op.batch_alter_table("boards", recreate=RECREATE[op.get_bind().dialect.name]) as boards:
        boards.add_column(sa.Column("motto", sa.Text()))
    {last_step}

RECREATE = dict(sqlite="always", postgresql="auto")
"""


@pytest.fixture
def release(database, database_url, tmp_path, monkeypatch):
    """A board with 5 answers, and a way to install a release that has one more migration."""
    seed(database_url, ([StandIn().user("Ann")], (4, 1, 5)))

    def install(last_step="pass"):
        migration = NEXT_MIGRATION.format(newest=schema.versions()[-1], last_step=last_step)
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions/9000_motto.py").write_text(migration)
        monkeypatch.setattr(schema, "MIGRATIONS", folder)

    return install


def has_motto(database):
    return "motto" in [column["name"] for column in inspect(database.engine).get_columns("boards")]


def test_the_migrations_give_the_models(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_migration_keeps_the_rows_and_backs_sqlite_up_first(database, release):
    before = schema.known_version(database.engine)
    release()
    database.prepare()
    assert has_motto(database)
    with database.session() as session:
        assert session.scalar(select(func.count(Answer.id))) == 5
    if database.file:
        (backup,) = database.file.parent.glob("backups/*.before-9000")
        with closing(sqlite3.connect(backup)) as copy:
            assert copy.execute("SELECT * FROM alembic_version").fetchall() == [(before,)]


def test_a_migration_that_fails_changes_nothing(database, release):
    release(last_step="op.execute('SELECT * FROM nowhere')")
    with pytest.raises(UnusableDatabase, match="nowhere"):
        database.prepare()
    assert not has_motto(database)
    assert schema.known_version(database.engine) != "9000"


def test_the_tables_are_not_changed_under_a_running_bot(database, release):
    release()
    with closing(database.claim()) as claim:
        claim.hold()
        with pytest.raises(Taken):
            database.prepare()
    assert not has_motto(database)


def test_a_newer_releases_database_is_refused_untouched(database):
    with database.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9000'"))
    database.close()
    before = database.file and database.file.read_bytes()
    with pytest.raises(UnusableDatabase, match="newer Tossup"):
        database.prepare()
    with database.engine.connect() as connection:
        assert schema.version_of(connection) == "9000"
    assert before == (database.file and database.file.read_bytes())


@pytest.mark.parametrize("was_there", [False, True])
def test_a_sqlite_database_is_readable_by_its_owner_alone(tmp_path, was_there):
    file = tmp_path / "tossup.db"
    if was_there:
        file.touch()
        file.chmod(0o644)
    with closing(Database(f"sqlite:///{file}")) as database:
        database.prepare()
        schema.known_version(database.engine)  # opens the side files
        modes = {each.name: each.stat().st_mode & 0o777 for each in tmp_path.iterdir()}
    assert modes == dict.fromkeys(["tossup.db", "tossup.db-wal", "tossup.db-shm"], 0o600)
