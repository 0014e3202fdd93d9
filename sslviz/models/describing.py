"""This module tells in sentences what a trained model is, and how good."""

from sslviz.models.model_file import TITLES, Model
from sslviz.models.score import FEWEST_CHECKS
from sslviz.phrases import counted


def kind_sentence(model: Model) -> str:
    """Say which kind it is and, if it was chosen over others, why."""
    said, agreements = f"The model is {TITLES[model.kind]}.", model.agreements
    if model.inferred:
        said += f" It learned from the given labels and {counted(model.inferred, 'predicted row')}."
    if len(agreements) < 2:
        return said
    own = (
        f"On rows kept from it, it agreed with the project {agreements[model.kind]:.1%} of the time"
    )
    if model.kind == "ssl-mlp":
        return f"{said} {own}. Neither logistic regression nor a random forest was clearly better."
    return f"{said} {own}, and SSL-MLP only {agreements['ssl-mlp']:.1%}."


def score_sentence(model: Model) -> str:
    if model.score:
        return f"On new rows like these, expect it to be right on {model.score}."
    return (
        f"Its accuracy on new rows is not known. To measure it, answer at least {FEWEST_CHECKS} "
        "random checks in an audit or a proof and train again, or give `sslviz predict` a labeled "
        "file and `--label-column`."
    )
