"""This package has the models that learn from labeled and unlabeled rows, and label new rows."""

from sslviz.models.choosing import can_train, learn_from
from sslviz.models.harmonic import HarmonicClassifier
from sslviz.models.laprls import LapRLSClassifier
from sslviz.models.model_file import Model, load_model
from sslviz.models.objective import Losses
from sslviz.models.recipes import Recipe
from sslviz.models.ssl_mlp import SSLMLPClassifier, Update, step_through

__all__ = [
    "HarmonicClassifier",
    "LapRLSClassifier",
    "Losses",
    "Model",
    "Recipe",
    "SSLMLPClassifier",
    "Update",
    "can_train",
    "learn_from",
    "load_model",
    "step_through",
]
