"""This package runs experiments on data whose true classes are known."""
