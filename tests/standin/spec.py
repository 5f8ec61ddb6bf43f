"""Checks of calls, replies and updates against the published description of the Bot API."""

import json
from functools import cache
from pathlib import Path

from bot.standin import File

SPEC_FILE = Path(__file__).parents[3] / "shared" / "telegram" / "api-10.0.json"
AVAILABLE = SPEC_FILE.exists()
MISSING = "The Bot API's description is not in ../shared/telegram."

PLAIN_TYPES = {
    "String": (str,),
    "Integer": (int,),
    "Float": (int, float),
    "Boolean": (bool,),
    "InputFile": (File,),
}


@cache
def _spec():
    return json.loads(SPEC_FILE.read_text("utf-8"))


def call_problems(call):
    """How a recorded call and its reply depart from the description; empty if they do not."""
    method = _spec()["methods"].get(call.method)
    if method is None:
        return [f"{call.method}: no such method"]
    problems = _field_problems(call.parameters, method, call.method)
    # A batch of updates may be malformed on purpose, so update_problems checks them one by one.
    if call.ok and call.method != "getUpdates":
        problems += _problems(call.reply["result"], method["returns"], f"{call.method}.result")
    elif call.reply and "parameters" in call.reply:
        problems += _problems(call.reply["parameters"], ["ResponseParameters"], call.method)
    return problems


def update_problems(update):
    return _problems(update, ["Update"], "update")


def watch(telegram):
    """A list that collects the problems of all later calls and updates, raw ones excepted."""
    problems = []
    if AVAILABLE:
        telegram.listeners.append(lambda call: problems.extend(call_problems(call)))
        telegram.updates.listeners.append(lambda update: problems.extend(update_problems(update)))
    return problems


def _problems(value, types, path):
    """None if the value is of any of the types; otherwise those of the nearest."""
    return min((_type_problems(value, name, path) for name in types), key=len)


def _type_problems(value, name, path):
    wrong = [f"{path}: {value!r} is no {name}"]
    if name in PLAIN_TYPES:
        return [] if type(value) in PLAIN_TYPES[name] else wrong
    if name.startswith("Array of "):
        if not isinstance(value, list):
            return wrong
        inner = name.removeprefix("Array of ")
        return [
            problem
            for index, element in enumerate(value)
            for problem in _type_problems(element, inner, f"{path}[{index}]")
        ]
    described = _spec()["types"][name]
    if "subtypes" in described:
        return _problems(value, described["subtypes"], path)
    return _field_problems(value, described, path) if isinstance(value, dict) else wrong


def _field_problems(value, described, path):
    fields = {field["name"]: field for field in described.get("fields", ())}
    problems = [
        f"{path}.{name}: missing"
        for name, field in fields.items()
        if field["required"] and name not in value
    ]
    for name, given in value.items():
        if name in fields:
            problems += _problems(given, fields[name]["types"], f"{path}.{name}")
        else:
            problems.append(f"{path}.{name}: unknown")
    return problems
