"""One reader for each kind of file. `sslviz.io.read` chooses between them."""
