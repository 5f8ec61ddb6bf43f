from contextlib import closing

import pytest

from storage.database import Database


@pytest.fixture
def database(database_url):
    with closing(Database(database_url)) as opened:
        opened.prepare()
        yield opened
