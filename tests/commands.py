"""The command line, run in this process on a database of the test's choosing."""

import io
import json
import os
import re
import sys
from unittest import mock

from bot.cli import main


class Refused(Exception):
    """The command failed; the text is what it said."""


class Commands:
    def __init__(self, database_url, folder):
        self.database_url, self.folder = database_url, folder

    def __call__(self, *arguments, keys=""):
        out = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        streams = {"argv": ["tossup", *map(str, arguments)], "stdin": io.StringIO(keys)}
        with (
            mock.patch.multiple(sys, stdout=out, **streams),
            mock.patch.dict(os.environ, TOSSUP_DATABASE_URL=self.database_url),
        ):
            try:
                main()
            except SystemExit as end:
                if end.code:
                    raise Refused(end.code) from None
        return out.buffer.getvalue().decode("utf-8-sig")

    def file(self, name, content):
        (self.folder / name).write_text(content, "utf-8")
        return self.folder / name

    def bring(self, content, *options, name="file.csv", board="b"):
        return self("import", self.file(name, content), "--board", board, *options)

    def top(self, *words, board="b"):
        return json.loads(self("top", *words, "--board", board, "--json"))

    def export(self, format, board="b"):
        return self("export", "--board", board, "--format", format)

    def whole(self, board="b"):
        return json.loads(self.export("json", board))

    def items(self, board="b"):
        return {item["name"]: item["attributes"] for item in self.whole(board)["items"]}

    def answers(self, board="b"):
        return [json.loads(line) for line in self.export("jsonl", board).splitlines()]


def codes(output):
    return re.findall(r"/start \w+", output)
