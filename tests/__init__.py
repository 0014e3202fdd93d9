"""This makes the tests a package, so that none of that name among the dependencies hides them."""
