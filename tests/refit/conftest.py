from datetime import UTC, datetime

import pytest
import time_machine

from bot.settings import Settings
from bot.usecases.work import Services


@pytest.fixture
def services(tmp_path):
    services = Services(Settings.exactly(database_url=f"sqlite:///{tmp_path}/tossup.db"))
    yield services
    services.close()


@pytest.fixture
def clock():
    with time_machine.travel(datetime.now(UTC)) as traveller:
        yield traveller
