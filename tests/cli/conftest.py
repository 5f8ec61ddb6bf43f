import pytest

from tests.commands import Commands


@pytest.fixture
def tossup(tmp_path):
    return Commands(f"sqlite:///{tmp_path / 'commands.db'}", tmp_path)
