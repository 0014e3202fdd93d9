"""This module detects what each column is for, from its name and its cells."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from enum import StrEnum

import numpy as np
import pandas as pd

from sslviz import provenance
from sslviz.io import items, label_studio
from sslviz.io.edited_exports import fields_of_export
from sslviz.io.exports import is_export
from sslviz.table.cells import is_text, spread, trimmed
from sslviz.table.class_names import read_class_names
from sslviz.table.numerals import as_numbers, is_gap
from sslviz.table.table import Table
from sslviz.table.tag_cells import looks_like_tags
from sslviz.table.vectors import holds_vectors


class Role(StrEnum):
    number = "number"
    category = "category"
    text = "text"
    label = "label"
    tags = "tags"
    guess = "guess"
    confidence = "confidence"
    group = "group"
    shown = "shown"
    ignored = "ignored"


FEATURE_ROLES = (Role.number, Role.category, Role.text)
FIELD_ROLES = (Role.label, Role.tags)
"""Each column with one of these roles is a field."""

SAMPLE = 2000
MOST_CATEGORIES = 50

# Names are matched as lower-case words with single spaces between them.
_LABEL = re.compile(
    r"(.* )?labels?( id| name| text)?|(true )?(class|target)( id| name)?|ground truth"
)
_PERHAPS_LABEL = re.compile(r"species|category|sentiment|intent|topic|tag|diagnosis|outcome|y")
_PERHAPS_TAGS = re.compile(r"(.* )?(tags?|topics?|categories|intents|themes|codes)")
_GUESS = re.compile(
    r"(.* )?(guess|guessed|prediction|predicted|pred|llm|gpt\w*)( (label|class|category|intent))?"
)
_CONFIDENCE = re.compile(r"(?:(.*) )?(confidence|conf|certainty|probability|proba?|score)")
_IDENTIFIER = re.compile(
    r"(.* )?(id|uuid|guid|nr)|id .*"
    r"|(row|sample|record|serial|case|line|order|phone) ?(number|num|no)"
    r"|file ?(name|path)?|path|url|e ?mail|no|key|timestamp|date( .*)?|.* date"
)
_PERHAPS_IDENTIFIER = re.compile(r".*(id|no|num|number|code|ref)")
_ROW_NUMBER = re.compile(r"|unnamed \d+|index|idx|row|row ?names?|level 0|index level \d+")
_SPLIT = re.compile(r"(.* )?split|fold|partition|subset|is (train|test|valid)")
_SPLIT_WORDS = {"train", "training", "test", "testing", "val", "valid", "validation", "dev"}
_PROSE = re.compile(r"(.* )?(text|message|body|content|review|sentence|question|tweet)")
_DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}"
    r"|[A-Za-z]{3,9} \d\d?, \d{4}|\d\d?:\d\d(?::\d\d)?)(?:[T ]\d\d?:\d\d.*)?"
)


def detect_roles(table: Table, fields: Mapping[str, Role] | None = None) -> dict[str, Role]:
    """Return a role for each column. Any `fields` take the place of those that would be found."""
    sample = table.frame.iloc[spread(len(table), SAMPLE)]
    found, earlier = _detect_fields(table)
    fields = {table.find(name): role for name, role in (fields or found).items()}
    label = next(iter(fields), None)
    table = replace(table, roles=label_studio.roles_beside(fields, table.roles))
    roles, spare = {}, {}
    for name in sample:
        words = _words(name)
        if name in fields:
            roles[name] = fields[name]
        elif name in table.roles:
            is_other_label = table.roles[name] in FIELD_ROLES
            roles[name] = Role.ignored if is_other_label else Role(table.roles[name])
        elif name.startswith(provenance.PREFIX):
            roles[name] = Role.ignored
        elif _GUESS.fullmatch(words) and _holds_classes(table, sample[name], sure=True):
            roles[name] = Role.guess
        elif name in earlier or _LABEL.fullmatch(words):
            roles[name] = Role.ignored  # To show another label would give the answer away.
        elif _ROW_NUMBER.fullmatch(words) or _SPLIT.fullmatch(words):
            roles[name] = Role.ignored
        elif _IDENTIFIER.fullmatch(words):
            roles[name] = Role.shown
        else:
            roles[name], spare[name] = _by_cells(table, sample[name], words)

    embedded = [name for name in spare if holds_vectors(table.frame[name])]
    if embedded or table.array is not None or table.media is not None:
        # The features are there already, and the columns describe them.
        roles |= {name: Role.shown for name, role in roles.items() if role in FEATURE_ROLES}
        return roles | dict.fromkeys(embedded[:1], Role.number)
    features = [name for name in roles if roles[name] in FEATURE_ROLES and _varies(sample[name])]
    if not features:
        roles |= spare
    if Role.text not in roles.values():
        for name in remarks(table, {name: roles[name] for name in spare}):
            others = len(set(features) - {name})
            if items.text_is_item(table, [name], others, items.labels_in(table, label)):
                roles[name] = Role.text
    return roles


def _detect_fields(table: Table) -> tuple[dict[str, Role], list[str | None]]:
    """Return the columns that are fields, and for an export those that held its labels before.

    Only an export and Label Studio's tasks have several.
    """
    label = detect_label(table)
    if exported := fields_of_export(table.frame):
        earlier: list[str | None] = []
        for each in exported:
            named = each.name or label
            earlier += [named, each.own_column(named), *each.answer_columns()]
        return {
            each.column: Role.tags if each.has_tags else Role.label for each in exported
        }, earlier
    settled = [name for name in table.frame if table.roles.get(name) in FIELD_ROLES]
    if settled and label_studio.CONTROLS in table.roles:
        return {name: Role(role) for name, role in table.roles.items() if name in settled}, []
    label = next(iter(settled), None if label in table.roles else label)
    if label is None:
        return {}, []
    has_tags = not table.in_folders and looks_like_tags(table.frame[label])
    return {label: Role.tags if has_tags else Role.label}, []


def unused_tags(table: Table, roles: Mapping[str, Role]) -> list[str]:
    """Return the columns that look like tags but are no field. Beside one, the name must fit."""
    has_field = any(role in FIELD_ROLES for role in roles.values())
    return [
        name
        for name, role in roles.items()
        if role in (Role.category, Role.text, Role.shown, Role.ignored)
        and name not in table.roles
        and not (is_export(table.frame) or holds_vectors(table.frame[name]))
        and (not has_field or _PERHAPS_TAGS.fullmatch(_words(name)))
        and looks_like_tags(table.frame[name].iloc[spread(len(table), SAMPLE)])
    ]


def remarks(table: Table, roles: Mapping[str, Role]) -> list[str]:
    """Return the columns that people wrote freely, but too seldom or briefly to be surely text."""
    sample, found = table.frame.iloc[spread(len(table), SAMPLE)], []
    is_narrow = sum(role in FEATURE_ROLES for role in roles.values()) <= items.FEW_COLUMNS + 1
    for name, role in roles.items():
        if role not in (Role.shown, Role.category) or not is_text(sample[name]):
            continue
        text = (cells := items.written(sample[name]))[cells != ""]
        if text.empty or _IDENTIFIER.fullmatch(_words(name)) or text.str.match(_DATE).mean() > 0.5:
            continue
        is_seldom = role == Role.shown and len(text) < len(sample) / 2
        # The names of categories mostly have capitals, digits or underscores.
        is_plain = text.str.fullmatch("[^A-Z_0-9]+").mean() > 0.25
        is_asked = items.is_question(name) or (is_narrow and is_plain)
        is_remark = is_seldom and items.mean_words(text) >= 3
        if is_remark or (is_asked and items.is_freely_typed(text)):
            found.append(name)
    return found


def pair_confidences(roles: Mapping[str, Role], chosen: Collection[str] = ()) -> dict[str, str]:
    """Map columns of guesses to the columns of their stated confidence.

    `gpt_score` belongs to `gpt` or `gpt_label`, and a bare `confidence` to the first guess that has
    none. So does any column with the role of a confidence. Other `chosen` roles are left alone.
    """
    guesses = [name for name, role in roles.items() if role == Role.guess]
    pairs, unclaimed = {}, []
    for name, role in roles.items():
        if role != Role.confidence and (
            role not in (Role.number, Role.category, Role.shown) or name in chosen
        ):
            continue
        about, kind = (
            named.groups("") if (named := _CONFIDENCE.fullmatch(_words(name))) else ("", "")
        )
        owners = [each for each in guesses if about and f"{_words(each)} ".startswith(f"{about} ")]
        if owners and owners[0] not in pairs:
            pairs[owners[0]] = name
        elif role == Role.confidence or (named and kind != "score" and _is_of_a_model(about)):
            unclaimed.append(name)
    return pairs | dict(
        zip([each for each in guesses if each not in pairs], unclaimed, strict=False)
    )


def _is_of_a_model(words: str) -> bool:
    return words in ("", "model", "label") or bool(_GUESS.fullmatch(words))


def _varies(column: pd.Series) -> bool:
    return trimmed(column).nunique() > 1


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def detect_label(table: Table) -> str | None:
    """Return the column that is named like a label and holds classes, other than an export's."""
    sample = table.frame.iloc[spread(len(table), SAMPLE)]
    names = {name: _words(name) for name in sample if not name.startswith(provenance.PREFIX)}
    names = {name: words for name, words in names.items() if not _GUESS.fullmatch(words)}
    sure = [name for name, words in names.items() if _LABEL.fullmatch(words)]
    likely = [name for name, words in names.items() if _PERHAPS_LABEL.fullmatch(words)]
    if "x" in names.values():
        likely = [name for name in likely if names[name] != "y"]
    for name in sorted(sure, key=lambda name: names[name] != "label") + likely:
        if _holds_classes(table, sample[name], sure=name in sure):
            return name
    return None


def _holds_classes(table: Table, column: pd.Series, *, sure: bool) -> bool:
    """Say whether cells look like classes. `sure` says that the name leaves little doubt."""
    if "binary" in str(column.dtype) and not sure:
        return False
    text = trimmed(column)
    measured = (np.nan_to_num(as_numbers(text, table.decimal)) % 1).any()
    most = max(100, len(text) / 2) if sure else max(3, len(text) / 4)
    if sure and text.nunique() > most:
        return looks_like_tags(column)
    return not measured and text.nunique() <= most and (sure or not _lists_several(column))


def _lists_several(column: pd.Series) -> bool:
    return len(read_class_names(column).several) > 0


def _by_cells(table: Table, column: pd.Series, words: str) -> tuple[Role, Role]:
    """Return the column's role, and its role in a table that has no other feature."""
    kind = str(column.dtype)
    if "list" in kind or "struct" in kind or "binary" in kind:
        return (Role.ignored,) * 2
    text = trimmed(column)
    text = text[~is_gap(text)]
    if text.empty:
        # A large table may have its few values outside the sample.
        return Role.number, Role.number
    distinct = text.nunique()
    repeats = distinct <= len(text) / 2
    numbers = as_numbers(text, table.decimal)
    if np.isfinite(numbers).mean() >= 0.9:
        if text.str.fullmatch(r"0\d+").any() and text.str.fullmatch(r"\d+").all():
            return (Role.category if repeats else Role.shown), Role.number  # codes
        if len(text) == len(column) == distinct and not (numbers % 1).any():
            if _counts_rows(table, str(column.name)):
                return Role.ignored, Role.number
            if _PERHAPS_IDENTIFIER.fullmatch(words):
                return Role.shown, Role.number
        return Role.number, Role.number
    if distinct <= 3 and set(text.str.lower()) <= _SPLIT_WORDS:
        return Role.ignored, Role.ignored
    if text.str.fullmatch(_DATE).mean() >= 0.9:
        return Role.shown, Role.shown
    few = distinct <= MOST_CATEGORIES and repeats
    if len(text) < len(column) / 2:
        return Role.shown, Role.category if few else Role.text  # remarks on a few rows
    if _PROSE.fullmatch(words) or (items.mean_words(text) >= 3 and not few):
        return Role.text, Role.text
    if repeats or (len(text) < 10 and distinct < len(text)):
        return Role.category, Role.category
    return Role.shown, Role.text


def _counts_rows(table: Table, name: str) -> bool:
    """Say whether a column numbers the rows: in any order, or with gaps if it comes first."""
    values = table.numbers(name)
    if len(values) < 10 or (values % 1 != 0).any():
        return False
    rising = name == table.frame.columns[0] and len(values) >= 20 and (np.diff(values) > 0).all()
    return bool(rising or (np.diff(np.sort(values)) == 1).all())
