"""This module tells in sentences what a field's trained model is, and how good."""

from sslviz.models.field_model import TITLES, FieldModel
from sslviz.models.score import FEWEST_CHECKS
from sslviz.phrases import counted

UNTRAINED = (
    "This field had too few labels to learn from, so the model leaves it blank. Label a few items "
    "that differ in it, and train again."
)


def kind_sentence(model: FieldModel) -> str:
    """Say which kind it is and, if it was chosen over others, why."""
    said, agreements = f"The model is {TITLES[model.kind]}.", model.agreements
    if model.inferred:
        said += f" It learned from the given labels and {counted(model.inferred, 'predicted row')}."
    if len(agreements) < 2:
        return said
    agreed = "agreed with the project" + " about all tags" * model.has_tags
    own = f"On rows kept from it, it {agreed} {agreements[model.kind]:.1%} of the time"
    if model.kind == "ssl-mlp":
        return f"{said} {own}. Neither logistic regression nor a random forest was clearly better."
    return f"{said} {own}, and SSL-MLP only {agreements['ssl-mlp']:.1%}."


def score_sentence(model: FieldModel) -> str:
    if model.score:
        subject = "all of a row's tags" if model.has_tags else "it"
        return f"On new rows like these, expect {subject} to be right on {model.score}."
    source = "a proof about all tags" if model.has_tags else "an audit or a proof"
    return (
        f"Its accuracy on new rows is not known. To measure it, answer at least {FEWEST_CHECKS} "
        f"random checks in {source} and train again, or give `sslviz predict` a labeled "
        "file and `--label-column`."
    )
