"""Reading days, a time and a zone as people type them: `weekdays 6:30pm London`."""

import re
from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

from bot import names
from bot.errors import Mistake

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
DAY_SETS = {"every day": 0b1111111, "weekdays": 0b0011111, "weekends": 0b1100000}
USUAL_TIME = 24 * 60  # in place of a minute of the day

_DAY_WORDS = DAY_SETS | {"daily": 0b1111111, "day": 0b1111111, "everyday": 0b1111111}
_DAY_WORDS |= {"weekday": 0b0011111, "weekend": 0b1100000}
_FILLERS = {"at", "on", "and", "in", "every", "time"}
# What people type for a zone that is not named after it. EST and its kin follow summer time.
_ZONE_NAMES = {
    "Asia/Kolkata": "india, delhi, new delhi, mumbai, bangalore, utc+5:30, gmt+5:30",
    "Asia/Shanghai": "china, beijing",
    "America/New_York": "est, edt, eastern, washington, boston",
    "America/Chicago": "cst, cdt, central",
    "America/Denver": "mst, mdt, mountain",
    "America/Los_Angeles": "pst, pdt, pacific, san francisco, seattle",
    "Europe/London": "uk, bst, edinburgh",
    "Europe/Berlin": "cest",
}
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d{2}))?(am|pm)?")
_OFFSET = re.compile(r"(?:utc|gmt)([+-])(\d{1,2})")


@dataclass
class Timetable:
    """Only what was said."""

    days: int | None = None
    minute: int | None = None
    zone: str | None = None


def parse(typed: str) -> Timetable:
    result, unknown = Timetable(), []
    joined = re.sub(r"(?<=\d) (?=[ap]m\b)| (?=[-–+])|(?<=[-–+]) ", "", names.folded(typed))
    for word in joined.replace(" to ", "-").replace(",", " ").split():
        if days := _days(word):
            result.days = (result.days or 0) | days
        elif clock := _CLOCK.fullmatch(word):
            if result.minute is not None:
                raise Mistake("Give one time: I send one question a day at most.")
            result.minute = _minute(clock)
        elif word in ("auto", "usual"):
            result.minute = USUAL_TIME
        elif word not in _FILLERS:
            unknown.append(word)
    result.zone = zone(" ".join(unknown)) if unknown else None
    return result


def zone(typed: str) -> str:
    """The zone for its full name, its city, or an offset in whole hours."""
    key = names.likeness(typed)
    if offset := _OFFSET.fullmatch(names.folded(typed).replace(" ", "")):
        flipped = "-" if offset[1] == "+" else "+"  # these zones' names have the sign reversed
        found = f"Etc/GMT{flipped}{int(offset[2])}"
        key = found if found in _zones().values() else key
    if found_zone := _zones().get(key):
        return found_zone
    raise Mistake(
        f"I don't know “{names.shorten(typed, 40)}” as a day, a time or a time zone. Try something"
        " like: weekdays 18:30 London. For the zone, try a large city near you, or UTC+2."
    )


@cache
def _zones() -> dict[str, str]:
    every = sorted(available_timezones() - {"localtime", "Factory"}, reverse=True)
    offsets = {name: name for name in every if name.startswith("Etc/GMT")}
    places = [name for name in every if "GMT+" not in name and "GMT-" not in name]
    cities = {names.likeness(name.rpartition("/")[2]): name for name in places}
    others = {
        names.likeness(each): name
        for name, typed in _ZONE_NAMES.items()
        for each in typed.split(",")
    }
    return offsets | cities | {names.likeness(name): name for name in places} | others


def _days(word: str) -> int:
    ends = [
        next(
            (n for n, day in enumerate(DAYS) if len(part) > 1 and f"{day}s".startswith(part)), None
        )
        for part in re.split("[-–]", word)
    ]
    first, last = ends[0], ends[-1]
    if first is None or last is None or len(ends) > 2:
        return _DAY_WORDS.get(word, 0)
    return sum(1 << (first + step) % 7 for step in range((last - first) % 7 + 1))


def _minute(clock: re.Match[str]) -> int:
    hour, minute = int(clock[1]), int(clock[2] or 0)
    if minute > 59 or hour > (12 if clock[3] else 23):
        raise Mistake(f"“{clock[0]}” is not a time of day. Try 18:30 or 6:30pm.")
    if clock[3]:
        hour = hour % 12 + 12 * (clock[3] == "pm")
    return 60 * hour + minute
