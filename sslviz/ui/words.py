"""This module escapes users' text where Streamlit or Plotly would read it as markup."""

import html
import re

_WORD_JOINER = "\u2060"


def literal(text: object) -> str:
    """Escape `text` wherever Streamlit renders Markdown: in messages, titles and widgets' labels.

    Streamlit finds links, icons, emoji and arrows after it has undone the backslashes, so those
    are also broken up by a character of no width.
    """
    broken = re.sub(
        r":(?=\S)|@(?=\S)|(?<=www)\.|-(?=[->])|[<>~](?=-|=(?!\d))",
        lambda found: found[0] + _WORD_JOINER,
        " ".join(str(text).split()),
    )
    return re.sub(r"[!-/:-@\[-`{-~]", lambda found: "\\" + found[0], broken)


def plot_literal(text: object) -> str:
    """Escape `text` for a name, tick or hover text in a Plotly figure."""
    return html.escape(str(text), quote=False).replace("%{", f"%{_WORD_JOINER}{{")
