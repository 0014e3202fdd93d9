"""The classes of several copies of a project are matched by where they came from, not by name.

Two classes become one only if a single copy merged those two.
"""

from collections.abc import Hashable, Sequence

from scipy.cluster.hierarchy import DisjointSet

from sslviz.log.actions import Inherit
from sslviz.log.classes import GONE, LabelClass, with_keys
from sslviz.log.ledger import Ledger
from sslviz.log.matching import Member, free_name, match


def merge_classes(copies: Sequence[Ledger]) -> tuple[list[LabelClass], dict[Member, int]]:
    """Return the merged project's classes, and the ID there of each class of each copy.

    That class may be one that was merged into another.
    """
    classes = {
        (place, id): _with_origins(ledger, each)
        for place, ledger in enumerate(copies)
        for id, each in ledger.schema.every_class.items()
    }
    names = {member: each.name for member, each in classes.items() if each.merged_into is None}
    # The classes that a project starts with keep their IDs, by which a sample knows its answers.
    groups = sorted(
        match({member: each.origins for member, each in classes.items()}, names),
        key=lambda group: min((id, sorted(classes[place, id].origins)) for place, id in group),
    )
    ids = {member: id for id, group in enumerate(groups) for member in group}
    # In each copy, this is where the rows of each of its classes now are.
    homes: list[dict[int, int]] = [{} for _ in copies]
    for (place, id), new in ids.items():
        homes[place][new] = ids.get((place, copies[place].schema.successor(id)), GONE)
    merged_into = _agreed_merges(homes, len(groups))
    joined = [
        _joined(id, [classes[member] for member in group], merged_into.get(id))
        for id, group in enumerate(groups)
    ]
    living = with_keys(_named_apart([each for each in joined if each.merged_into is None]))
    by_id = {each.id: each for each in (*joined, *living)}
    return list(by_id.values()), ids


def _with_origins(ledger: Ledger, known: LabelClass) -> LabelClass:
    """Projects that were started apart from one file share the classes that the file brought."""
    started = ledger.schema_at(ledger.baseline).every_class
    if known.id in started and not isinstance(ledger.entries[0].action, Inherit):
        return known._replace(origins=[*known.origins, f"file/{known.first_name}"])
    return known


def _agreed_merges(homes: list[dict[int, int]], count: int) -> dict[int, int]:
    """Return where each class goes that does not stay. Merges that contradict leave both apart."""
    linked = DisjointSet(range(count))
    for id, home in (pair for copy in homes for pair in copy.items() if pair[1] != GONE):
        linked.merge(id, home)
    merged_into = {}
    for group in linked.subsets():
        ends = [{copy.get(id, GONE) for id in group} for copy in homes]
        agreed = [end for (end, *others) in ends if not others and end != GONE]
        for id in group:
            own = {copy[id] for copy in homes if id in copy}
            if agreed and id != min(agreed):
                merged_into[id] = min(agreed)
            elif id not in own:
                merged_into[id] = own.pop() if len(own) == 1 else GONE
    return merged_into


def _joined(id: int, copies: list[LabelClass], merged_into: int | None) -> LabelClass:
    """The copy that renamed the class most often names it."""
    copies = sorted(copies, key=lambda each: (-len(each.former_names), str(each.name)))
    name, described = copies[0].name, max((each.description, each.wording) for each in copies)
    others = (n for each in copies[1:] for n in (*each.former_names, each.name) if n != name)
    return LabelClass(
        id,
        name,
        described[0],
        wording=described[1],
        former_names=list(dict.fromkeys([*copies[0].former_names, *others])),
        merged_into=merged_into,
        origins=sorted({origin for each in copies for origin in each.origins}),
    )


def _named_apart(classes: list[LabelClass]) -> list[LabelClass]:
    taken: set[Hashable] = set()
    for place, each in enumerate(classes):
        if (name := free_name(each.name, taken)) != each.name:
            classes[place] = each._replace(name=name, former_names=[*each.former_names, each.name])
    return classes
