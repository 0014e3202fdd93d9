"""A class or a field of one copy of a project is matched with the same one in the others."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from scipy.cluster.hierarchy import DisjointSet

Member = tuple[int, int]
"""This is a copy's place among the copies, and the ID of a class or a field in it."""


def match(
    origins: Mapping[Member, Iterable[str]],
    names: Mapping[Member, Hashable],
    may_join: Callable[[set[Member]], bool] = lambda _: True,
) -> list[set[Member]]:
    """Match by origin, and then by present name. Two members of one copy never match."""
    by_origin, by_name = defaultdict(list), defaultdict(list)
    for member, own in origins.items():
        for origin in own:
            by_origin[origin].append(member)
    for member, name in names.items():
        by_name[name].append(member)
    same = DisjointSet(origins)
    for members in (*by_origin.values(), *by_name.values()):
        for one, other in itertools.combinations(members, 2):
            group = same.subset(one) | same.subset(other)
            if len({place for place, _ in group}) == len(group) and may_join(group):
                same.merge(one, other)
    return same.subsets()


def free_name(name: Hashable, taken: set[Hashable], longest: int | None = None) -> Hashable:
    """Return the name, with a number if it is `taken`, and take that."""
    numbered = (f"{str(name)[:longest]} ({number})" for number in itertools.count(2))
    taken.add(free := next(n for n in itertools.chain([name], numbered) if n not in taken))
    return free
