"""This module reads which classes a reply names. It can name nothing else.

A name counts alone, or in a bare statement such as "The label is spam". In any other sentence it
does not, since "I doubt that this is spam" would pass for spam.
"""

import json
import re
from collections import defaultdict

from sslviz.llm.prompts import described
from sslviz.log.classes import GONE
from sslviz.log.schema import Schema

NO_TAG = {"none", "no tag", "no tags"}
_FENCE = re.compile(r"```\w*\n|```")
_HEADING = re.compile(r"(?i)\A[\s*#]*(reply|answer|label|class|category|tag)s?[\s*]*:")
_STATEMENT = re.compile(r"(?i)\A(it|this|(the|this)( \w+){1,2}) is:? (an? |about )?")


def without_thoughts(text: str) -> str:
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


class ReplyReader:
    """A name counts as it is written, or else by its letters, if those fit only one class."""

    def __init__(self, schema: Schema) -> None:
        self._has_tags = schema.has_tags
        self._exact = {described(each): each.id for each in schema.classes}
        self._exact |= {str(name): id for name, id in schema.meanings.items() if id != GONE}
        self._loose: dict[str, set[int]] = defaultdict(set)
        for name, id in self._exact.items():
            self._loose[_plain(name)].add(id)
        self._loose.pop("", None)

    def ids(self, reply: str) -> tuple[int, ...] | None:
        """Return the class, or the tags, or None if the reply is of no use."""
        text = _FENCE.sub("", without_thoughts(reply)).strip()
        if (id := self._find(text)) is not None:
            return (id,)
        names = self._names(_HEADING.sub("", text).strip("* \n"))
        ids = tuple(sorted({id for id in map(self._find, names) if id is not None}))
        if not self._has_tags:
            return ids if len(ids) == 1 else None
        return ids if ids or all(_plain(name) in NO_TAG for name in names) else None

    def _names(self, text: str) -> list[str]:
        try:
            value = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode(text)[0]
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, dict) and len(value) == 1:
            [value] = value.values()
            value = value if isinstance(value, list) else [value]
        if isinstance(value, list):
            return [str(each) for each in value]
        lines = [_HEADING.sub("", line) for line in text.splitlines()] or [""]
        return [name for line in lines for name in self._split(line)]

    def _split(self, line: str) -> list[str]:
        is_one = not self._has_tags or self._find(line) is not None
        return [line] if is_one else re.split("[,;]", line)

    def _find(self, name: str) -> int | None:
        if (name := name.strip()) in self._exact:
            return self._exact[name]
        for spelling in _plain(name), _plain(_STATEMENT.sub("", name)):
            if len(ids := self._loose.get(spelling, ())) == 1:
                return min(ids)
        return None


def _plain(name: str) -> str:
    """Drop the case, a bullet, the marks around a name, and the difference of `_` and a space."""
    name = re.sub(r"\A\s*[-•]\s+", "", name).strip(" \t\n\"'`*.!“”[]。")
    return " ".join(name.replace("_", " ").casefold().split())
