"""This package has the encoders, each of which turns one part of a table into features.

An encoder is a frozen dataclass of JSON values, so that it can be stored without pickle. Its `fit_`
function returns it together with the features of the rows on which it was fitted.
"""
