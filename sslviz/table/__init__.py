"""This package holds a file's rows in memory, and reads cells as text, numbers and classes.

It also keeps thumbnails, and sets the limits on an import. It knows no file format for tables.
"""
