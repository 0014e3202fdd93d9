"""This module tells HTML from text that only mentions it, and gives the text that it displays.

A forum's BBCode is read as the HTML that it stands for.
"""

import html
import re
from collections.abc import Sequence

import turbohtml

FEWEST_CELLS, LEAST_SHARE = 3, 0.1
"""A column is in HTML if so many cells are documents, or so many and this share look like it."""

_BLOCK = "html|head|meta|style|body|div|p|table|ul|ol|h[1-6]|pre|blockquote|section|center"
_INLINE = "a|b|i|u|em|strong|span|font|code|sub|sup|li|td"
_ENTITY = r"&(?:amp|lt|gt|quot|apos|nbsp|[lr][sd]quo|[a-z](?:acute|grave|uml)|#\d+|#x[\da-f]+);"
# A sentence that mentions a tag neither closes it nor sets it directly against a word.
_TAG = rf"</(?:{_BLOCK}|{_INLINE})>|<(?:br|p) ?/?>(?![ ,.?]|\Z)|(?<=[^ (`'\"])<(?:br|p) ?/?>"
_DOCUMENT = rf"\A<(?:!doctype|(?:{_BLOCK}|span|font)[ >])[\s\S]*>\Z"
_SIGN = rf"(?:\A<[a-z!]|>\Z|<br|<p>|<a href|{_ENTITY})"
_tag, _entity, _document, _sign, _breaks = (
    re.compile(pattern, re.IGNORECASE).search
    for pattern in (_TAG, _ENTITY, _DOCUMENT, _SIGN, rf"<(?:br|{_BLOCK})\b")
)
_BBCODE = r"\[(/?)(quote|b|i|u|s|color|size|font|url|email|code|list|center)(?:[= ][^\]]*)?\]"
_UNSEEN = "[hidden], [style*='display:none' i], [style*='display: none' i]"
_COMPACT = turbohtml.PlainText(layout="strict")


def is_html(texts: Sequence[str]) -> bool:
    """Say whether a column is written in HTML. If most of it displays nothing, it is about HTML."""
    texts = list(map(_from_bbcode, texts))
    marked = [text for text in texts if _sign(text) and (_tag(text) or _entity(text))]
    fewest = min(FEWEST_CELLS, len(texts))
    is_usual = len(marked) >= max(fewest, LEAST_SHARE * len(texts))
    if not is_usual and sum(bool(_document(text)) for text in marked) < fewest:
        return False
    return 2 * sum(bool(displayed(text)) for text in marked) > len(marked)


def displayed(text: str) -> str:
    """Return what a browser would display, with > before a quotation. Plain text stays as it is."""
    if not _tag(text := _from_bbcode(text)):
        text = html.unescape(text).strip() if _entity(text) else text
        if not (_document(text) and _tag(text)):  # Some exports escape the whole document.
            return text
    page = turbohtml.parse(text if _breaks(text) else text.replace("\n", "<br>"))
    for element in page.select(_UNSEEN):
        element.extract()
    for quotation in page.select("blockquote:not(blockquote blockquote)"):
        quotation.set_text(f"> {quotation.to_text(_COMPACT)}")
    lines = (" ".join(line.split()) for line in page.to_text(_COMPACT).splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def _from_bbcode(text: str) -> str:
    """A text that closes no such tag is not in BBCode."""

    def element(tag: re.Match[str]) -> str:
        return f"<{tag[1]}{'blockquote' if tag[2].lower() == 'quote' else 'span'}>"

    if "[/" not in text or not any(end for end, _ in re.findall(_BBCODE, text, re.IGNORECASE)):
        return text
    inner = re.sub(_BBCODE, element, html.escape(text, quote=False), flags=re.IGNORECASE)
    return f"<div>{inner}</div>".replace("\n", "<br>")
