"""A file's rows in memory: their cells, pictures and vectors, and the limits on them."""
