"""This package has the mathematics that only the lessons need, for a few hundred points.

Everywhere, `y` (n,) holds class numbers, which may have gaps, and -1 for an unlabeled point.
"""
