"""What all tables share."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, Double, ForeignKey, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, MappedColumn, mapped_column

# SQLite would otherwise reuse a deleted row's id, and an old button would point at a new row.
FRESH_IDS = {"sqlite_autoincrement": True}


class Moment(TypeDecorator[datetime]):
    """An aware time, kept as UTC: SQLite has no zones."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        str: Text,
        float: Double,
        datetime: Moment,
        dict[str, Any]: JSON,
    }


class Numbered(Base):
    __abstract__ = True
    __table_args__: Any = FRESH_IDS

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


def part_of(table: str, index: bool = True) -> MappedColumn[Any]:
    """A reference to a row without which this one is deleted too."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=index)


def mention_of(table: str) -> MappedColumn[Any]:
    """A reference that is cleared when its row is deleted."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="SET NULL"), index=True)
