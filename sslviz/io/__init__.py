"""This package reads files into tables, detects their columns' roles, and writes exports.

Each format has a module. `read` and `write` choose between them.
"""
