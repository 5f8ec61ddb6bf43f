"""Settings, from a TOML file and TOSSUP_* variables. config.example.toml explains each."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

from bot.errors import BadSetting

DEFAULT_FILE = Path("config.toml")


def _web_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/]+\S*", url):
        raise ValueError("should start with http:// or https://")
    return url.rstrip("/")


WebAddress = Annotated[str, AfterValidator(_web_address)]
Port = Annotated[int, Field(ge=1, le=65535)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TOSSUP_", env_ignore_empty=True, extra="forbid", frozen=True
    )

    token: SecretStr = SecretStr("")
    database_url: str = Field("sqlite:///tossup.db", repr=False)
    api_url: WebAddress = "https://api.telegram.org"
    open: bool = False
    log_level: Annotated[str, Field(pattern=r"(?i)^(debug|info|warning|error)$")] = "info"

    webhook_url: WebAddress | None = None
    listen_host: str = "127.0.0.1"
    listen_port: Port | None = None

    tick_seconds: Annotated[float, Field(gt=0, le=3600)] = 15
    rate_limit: bool = True
    flood_limit: NonNegativeInt = 40
    cache_mb: PositiveInt = 256
    cache_minutes: PositiveFloat = 60
    backup_days: Annotated[int, Field(ge=0, le=3650)] = 7

    refits: bool = True
    refit_after_seconds: PositiveFloat = 120
    refit_budget_seconds: PositiveFloat = 300
    refit_workers: PositiveInt = 1
    dask_address: str | None = None

    max_scores: PositiveInt = 5000
    max_criteria: PositiveInt = 12
    max_members: PositiveInt = 200
    max_boards: PositiveInt = 50
    max_name_length: PositiveInt = 200
    max_file_mb: PositiveFloat = 10

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return env_settings, init_settings

    @classmethod
    def exactly(cls, **values: Any) -> "Settings":
        """These values and the defaults, whatever the environment says: for demo and tests."""
        if unknown := values.keys() - cls.model_fields.keys():
            raise TypeError(f"No such settings: {sorted(unknown)}")
        values["token"] = SecretStr(values.get("token", ""))
        return cls.model_construct(**values)


def load(file: Path | None = None) -> Settings:
    """Read `file`, or config.toml if there is one; variables override it."""
    path = file or DEFAULT_FILE
    try:
        values = tomllib.loads(path.read_text("utf-8-sig")) if file or path.exists() else {}
        return Settings(**values)
    except OSError as error:
        raise BadSetting(f"Cannot read {path}: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise BadSetting(f"{path} is not valid TOML: {error}.") from None
    except ValidationError as error:
        # Pydantic's own text quotes the value, which may be the token.
        problem = error.errors()[0]
        name = problem["loc"][0]
        if problem["type"] == "extra_forbidden":
            raise BadSetting(f"{path} has an unknown setting: {name}.") from None
        reason = problem["msg"].removeprefix("Value error, ")
        raise BadSetting(f"Bad setting {name} (TOSSUP_{str(name).upper()}): {reason}.") from None
