"""This module settles the roles and fields of a table's columns, from the user's choices."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sslviz.data.fields import Field, FieldData, field_of_guesses
from sslviz.data.labels import Labels, field_in_export, read_labels, refuse_tags, unused_export
from sslviz.errors import InputError, check_choice
from sslviz.io.class_list import as_classes
from sslviz.io.roles import FIELD_ROLES, Role, detect_roles, pair_confidences, remarks
from sslviz.phrases import listed
from sslviz.table.assumptions import ReadOptions
from sslviz.table.table import Table
from sslviz.table.tag_cells import distinct_names

ITEMS, TEXTS = ("text", "table"), ("clean", "typed")
LONGEST_NAME = 55
"""A field's name is cut to this, which leaves room for a number that tells it from another's."""

Classes = Mapping[str, str] | Sequence[str]
"""These are names, or names with descriptions."""


@dataclass(frozen=True)
class ImportOptions:
    roles: Mapping[str, Role] = field(default_factory=dict)  # these replace the detected ones
    label_column: str | None = None
    same_unit: bool | None = None  # leave numbers unscaled; None does so only for pixels
    item: str | None = None  # one of `ITEMS`; None leaves it to be detected
    text: str | None = None  # one of `TEXTS`; None cleans the columns that need it
    embed: str | None = None  # a model's name or folder, or `DEFAULT_MODEL`
    embeddings: Path | Table | None = None  # the user's own, one row for each of the table's
    display_column: str | None = None  # shown as the item's text
    guess_columns: Sequence[str] = ()
    confidence_columns: Mapping[str, str] = field(default_factory=dict)  # by column of guesses
    classes: Classes = ()  # of the first field
    unlabeled: Sequence[str] = ()  # the values that mean no label, in labels and in guesses
    reading: ReadOptions | None = None  # for `load`
    fields: Mapping[str, Role] = field(default_factory=dict)  # in order, after `label_column`
    field_classes: Mapping[str, Classes] = field(default_factory=dict)  # by a field's column
    guess_fields: Mapping[str, str] = field(default_factory=dict)  # a field's column, by guesses


def choose_roles(table: Table, options: ImportOptions) -> dict[str, Role]:
    """Return the detected roles, with the user's choices in their place."""
    for role in options.roles.values():
        check_choice("role", role, list(Role))
    chosen = {table.find(name): Role(role) for name, role in options.roles.items()}
    confidences = options.confidence_columns
    chosen |= dict.fromkeys(map(table.find, [*options.guess_columns, *confidences]), Role.guess)
    for name in map(table.find, confidences.values()):
        if chosen.get(name) == Role.guess:
            raise InputError(f"{name!r} cannot hold both guesses and their confidence.")
        chosen[name] = Role.confidence
    for name, role in _named_fields(table, options).items():
        if chosen.get(name) == Role.guess:
            raise InputError(f"{name!r} cannot hold both labels and guesses.")
        chosen[name] = role
    fields = {name: role for name, role in chosen.items() if role in FIELD_ROLES}
    roles = detect_roles(table, fields) | chosen
    if options.item == "text" and Role.text not in roles.values():
        if not (written := remarks(table, roles)):
            raise InputError(f"{table.name} has no text to be the item. Give a column that role.")
        roles |= dict.fromkeys(written, Role.text)
    return roles | dict.fromkeys(pair_confidences(roles, chosen).values(), Role.confidence)


def choose_confidences(
    table: Table, roles: Mapping[str, Role], options: ImportOptions
) -> dict[str, str]:
    """Map each column of guesses that has a stated confidence to the column of that."""
    given = {table.find(a): table.find(b) for a, b in options.confidence_columns.items()}
    rest = {name: role for name, role in roles.items() if name not in {*given, *given.values()}}
    pairs = pair_confidences(rest, [n for n in rest if rest[n] != Role.confidence]) | given
    for name, role in roles.items():
        if role == Role.confidence and name not in pairs.values():
            raise InputError(
                f"{name!r} is marked as a confidence, but no column of guesses is left for it. "
                "Mark its guesses too, or give it another role."
            )
    return pairs


def field_names(table: Table, roles: Mapping[str, Role], options: ImportOptions) -> dict[str, str]:
    """Return the columns that are fields, in the fields' order, with the name of each field."""
    named = [name for name in _named_fields(table, options) if roles.get(name) in FIELD_ROLES]
    names: dict[str, str] = {}
    for column in dict.fromkeys([*named, *(n for n in roles if roles[n] in FIELD_ROLES)]):
        name = column
        if found := field_in_export(table, column):
            name = found[0].name or found[1] or ""
        name = name.strip()[:LONGEST_NAME] or "label"
        names[column] = f"{name} ({len(names) + 1})" if name in names.values() else name
    return names


def choose_fields(
    table: Table, roles: Mapping[str, Role], options: ImportOptions
) -> tuple[list[FieldData], list[Labels]]:
    """Return what each field starts with, and what was assumed about its labels.

    If no column is a field, there is one field with no labels.
    """
    names: Mapping[Any, str] = field_names(table, roles, options) or {None: ""}
    lists = {table.find(name): own for name, own in options.field_classes.items()}
    insisted = {table.find(name) for name, role in options.roles.items() if role == Role.label}
    classes, read, fields = {}, {}, {}
    for place, (column, name) in enumerate(names.items()):
        own = lists.get(column or "") or (() if place else options.classes)
        classes[column], tags = as_classes(own), column is not None and roles[column] == Role.tags
        if column is not None and not tags and column not in insisted:
            remedy = (
                f"To take it as tags, name it with --tags-column, or tags_column= in Python. If "
                f"each cell is one class, give the column the role label, as in --role "
                f"{shlex.quote(f'{column}=label')}."
            )
            refuse_tags(table, column, classes[column], remedy)
        read[column] = read_labels(
            table, column, unlabeled=options.unlabeled, known=classes[column], tags=tags
        )
        fields[column] = Field(name, tags, [*classes[column], *distinct_names(read[column].names)])
    told = {table.find(name): table.find(own) for name, own in options.guess_fields.items()}
    owners = {
        name: told[name]
        if name in told and told[name] in fields
        else field_of_guesses(table.frame[name], fields)
        for name in roles
        if roles[name] == Role.guess
    }
    data = [
        FieldData(
            read[column].names,
            classes=classes[column],
            field_name=name if tags or len(fields) > 1 else "",
            has_tags=tags,
            scopes=read[column].scopes,
            columns=(*[column] * (column is not None), *(n for n in owners if owners[n] == column)),
        )
        for column, (name, tags, _) in fields.items()
    ]
    labels = list(read.values())
    labels[0].notes.extend(unused_export(table, labels))
    return data, labels


def _named_fields(table: Table, options: ImportOptions) -> dict[str, Role]:
    first = [] if options.label_column is None else [(options.label_column, Role.label)]
    named = [(table.find(name), role) for name, role in [*first, *options.fields.items()]]
    if len(dict(named)) < len(named):
        columns = listed([name for name, _ in named])
        raise InputError(f"The columns {columns} hold one twice. Name each field once.")
    return dict(named)
