"""This module checks what a person gives to name a language model: its server, name and key."""

import ipaddress
import os
from dataclasses import dataclass, field

import httpx2

from sslviz.errors import InputError
from sslviz.table import limits

KEY_VARIABLE = "SSLVIZ_API_KEY"


@dataclass(frozen=True)
class Server:
    url: httpx2.URL
    model: str
    key: str = field(default="", repr=False)

    @classmethod
    def named(cls, url: str, model: str, key: str = "") -> "Server":
        """Without a `key`, take that of `KEY_VARIABLE`."""
        limits.check_unconfined("ask a language model")
        key = (key or os.environ.get(KEY_VARIABLE, "")).strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("The key holds a character that no key has. Copy it again.")
        if not model.strip():
            raise InputError("Give the name of the model, as the server calls it.")
        return cls(_checked(url), model.strip(), key)

    @property
    def is_encrypted(self) -> bool:
        return self.url.scheme == "https"

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.url.host).is_loopback
        except ValueError:
            return self.url.host == "localhost"


def _checked(typed: str) -> httpx2.URL:
    """No message repeats what was typed, which may be a key in the wrong place."""
    try:
        url = httpx2.URL(typed.strip().rstrip("/").removesuffix("/chat/completions"))
        is_valid = url.scheme in ("http", "https") and url.host and 0 <= (url.port or 0) < 2**16
    except (httpx2.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise InputError(
            "Give the server's address with http:// or https://, such as "
            "http://localhost:11434/v1 for Ollama."
        )
    if url.userinfo or url.query or url.fragment:
        raise InputError("Give the address without a password, a ? or a #. A key is given apart.")
    return url
