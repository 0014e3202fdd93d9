"""This module takes from a mail what its writer did not write now: quoted mail, and a signature.

A forwarded mail stays, since it is what the writer wants to be read.
"""

import re

_WROTE = "wrote|writes|said|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał"
_FROM = "From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人"
_TIME, _ADDRESS = r"\d:\d\d", r"\w@\w"
_DATE = r"\b(?:19|20)\d\d\b|\d[./]\d\d?[./]\d\d"

_QUOTED = re.compile(r">(?![=\d]|>> )")  # Not ">50%", nor Python's prompt.
_HEADERS = re.compile(
    rf"^(?:[-_][-_].*\n+)?\*?(?:{_FROM}) ?[:：].+(?:\n+\*?\w[\w -]{{0,14}}[:：].*){{2,8}}", re.M
)
_ORIGINAL = re.compile(r"^(?:-{2,} ?Original Message ?-{2,}|##- .+ -##)", re.M | re.I)
_FORWARDED = re.compile(
    r"forwarded message|weitergeleitete|transféré|reenviado|[:：]\*? (?:fwd?|wg|tr|rv) ?:", re.I
)
_RUN_ON = re.compile(
    rf" (?:On|Am|Le|El|Il|Em|Op|Den) [^.?!\n]{{0,30}}\d.{{0,150}}?(?:{_WROTE}).{{0,80}}?: >.*"
)
"""This is a quotation in an export that has turned line breaks into spaces."""
_WRAPPED = re.compile(
    rf"^((?:On|Am|Le|El) .{{0,40}}\d.{{0,150}}[^.?!:\n])\n(?=(?:\S*@\S* )?(?:{_WROTE}) ?:$)", re.M
)
_WROTE_LAST = re.compile(r"\A.{0,200}(?:wrote|writes|schrieb|écrit) ?:$")
_SIGNATURE = re.compile(r"\n-- ?(?:\n.{0,100}){1,8}\Z")
LONGEST_ATTRIBUTION = 200


def own_words(text: str) -> str:
    """Return the text without what it quotes. A text that only quotes stays as it is."""
    if "\n" not in text and ": >" not in text:
        return text
    whole = text.replace("\r\n", "\n")
    own = _RUN_ON.sub("", _above_earlier_mail(whole))
    own = _SIGNATURE.sub("", "\n".join(_unquoted(_WRAPPED.sub(r"\1 ", own).split("\n"))).strip())
    return re.sub(r"\n{3,}", "\n\n", own).strip() if own and own != whole else text


def _above_earlier_mail(text: str) -> str:
    """Cut the text at the headers of an earlier mail. Those at its very start are its own."""
    found = [m for m in _HEADERS.finditer(text) if re.search(f"{_TIME}|{_ADDRESS}|Subject", m[0])]
    for match in sorted([*found, *_ORIGINAL.finditer(text)], key=re.Match.start):
        if _FORWARDED.search(text, max(0, match.start() - 40), match.end()):
            break
        if match.start():
            return text[: match.start()]
    return text


def _unquoted(lines: list[str]) -> list[str]:
    """Drop the lines after >, unless the writer introduces them, as in "It says:"."""
    kept: list[str] = []
    previous, awaits_quotation = "", False
    for line in lines:
        if _QUOTED.match(bare := line.strip()):
            if _WROTE_LAST.search(previous):
                del kept[max(place for place, each in enumerate(kept) if each.strip()) :]
                previous = ""
            awaits_quotation = False
            kept += [line] * previous.endswith(":")
        elif _is_attribution(bare):
            previous, awaits_quotation = "", True
        elif bare and awaits_quotation:  # The quotation has no marks, so it runs to the end.
            return kept if any(kept) else lines
        else:
            kept.append(line)
            previous = bare or previous
    return kept


def _is_attribution(line: str) -> bool:
    """Say whether a line introduces a quoted mail, by two of a verb, an address and a date."""
    if not line.endswith((":", "：")) or len(line) > LONGEST_ATTRIBUTION:
        return False
    wrote, address, date, time = (
        bool(re.search(sign, line)) for sign in (rf"\b(?:{_WROTE})\b", _ADDRESS, _DATE, _TIME)
    )
    return wrote + address + (date or time) >= 2 and " I " not in line
