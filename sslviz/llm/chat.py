"""This module talks to a server of OpenAI's chat API, through the official client."""

import asyncio
import math
from typing import Any, NamedTuple

import httpx2
import openai

from sslviz.errors import InputError
from sslviz.llm.reading import without_thoughts
from sslviz.llm.server import KEY_VARIABLE, Server
from sslviz.version import VERSION

SECONDS, CONNECT_SECONDS = 120.0, 10.0
RETRIES, FIRST_RETRIES = 6, 2
"""Until the server has shown that it is there, a wrong address is likelier than a busy server."""
THINKING_TOKENS = 4096
"""A model that thinks before it replies may write so many tokens."""
USUAL_END = "Most addresses end in /v1."


class Completion(NamedTuple):
    text: str
    is_refusal: bool
    is_cut: bool
    confidence: float | None
    """This is the probability of the whole reply, by the model's own tokens."""
    tokens_in: int
    tokens_out: int


class NoReply(Exception):
    """One row got no reply, for the reason that this says. Others may still get one."""


class _Client(openai.AsyncOpenAI):
    """Unlike the library's own, these headers owe nothing to `OPENAI_*` environment variables."""

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        kind = "application/json"
        return {"Accept": kind, "Content-Type": kind, "User-Agent": f"sslviz/{VERSION}"}


class Chat:
    """A chat sends one prompt with many items. It finds out which options the server takes."""

    def __init__(self, server: Server, prompt: str, most_tokens: int) -> None:
        self.has_replied, self.is_stopping, self.served_as = False, False, ""
        self._server, self._prompt = server, prompt
        self._options: list[dict[str, Any]] = [
            {"temperature": 0, "max_tokens": most_tokens, "logprobs": True},
            {"temperature": 0, "max_tokens": most_tokens},
            {"max_completion_tokens": THINKING_TOKENS},
        ]
        """The first of these that the server accepts is kept."""
        # A proxy from the environment could read plain HTTP, and cannot reach this machine.
        transport = httpx2.AsyncClient(
            follow_redirects=False,
            trust_env=server.is_encrypted and not server.is_local,
            event_hooks={"request": [self._unless_stopping]},
        )
        self._client = _Client(
            base_url=server.url,
            api_key=server.key or "none",
            http_client=transport,
            timeout=httpx2.Timeout(SECONDS, connect=CONNECT_SECONDS),
            max_retries=FIRST_RETRIES,
        )

    @property
    def temperature(self) -> float | None:
        return self._options[0].get("temperature")

    async def close(self) -> None:
        await self._client.close()

    async def ask(self, item: str, attempt: int = 0) -> Completion:
        """Raise `NoReply` if this item failed, and `InputError` if no other would fare better."""
        options, was_hasty = self._options[attempt], self._client.max_retries < RETRIES
        try:
            completion = await self._complete(item, options)
        except openai.APIStatusError as error:
            self._client.max_retries, status = RETRIES, error.status_code
            if was_hasty and status in (429, 503):
                return await self.ask(item, attempt)
            if status in (400, 403, 422) and options is not self._options[-1]:
                return await self.ask(item, attempt + 1)
            raise self._explained(error) from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            if isinstance(error.__cause__, httpx2.ReadTimeout):
                raise NoReply(f"{self._server.url} did not reply in time.") from None
            failure = NoReply if self.has_replied else InputError
            raise failure(f"{self._server.url} cannot be reached.") from None
        self._options, self.has_replied, self._client.max_retries = [options], True, RETRIES
        return completion

    def quoted(self, text: object) -> str:
        """Shorten what the server wrote. Some repeat the key in their errors."""
        text = str(text).replace(self._server.key, "[key]") if self._server.key else str(text)
        return "".join(c for c in " ".join(text[:300].split()) if c.isprintable())

    async def _complete(self, item: str, options: dict[str, Any]) -> Completion:
        """A reply that was cut off before it began is asked for again, with room to think."""
        key, limit = self._server.key, options.get("max_tokens", THINKING_TOKENS)
        try:
            response = await self._client.chat.completions.create(
                model=self._server.model,
                messages=[
                    {"role": "system", "content": self._prompt},
                    {"role": "user", "content": item},
                ],
                extra_headers={"Authorization": f"Bearer {key}" if key else openai.omit},
                **options,
            )
            completion = _completion(response)
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            what = f"{self._server.url} did not reply as a chat API does."
            raise NoReply(f"{what} {USUAL_END}") from None
        self.served_as = self.quoted(response.model or "")
        if completion.is_cut and limit < THINKING_TOKENS and not without_thoughts(completion.text):
            options["max_tokens"] = THINKING_TOKENS
            return await self._complete(item, options)
        return completion

    async def _unless_stopping(self, _: httpx2.Request) -> None:
        """After a cancel, not even a retry leaves the machine."""
        if self.is_stopping:
            raise asyncio.CancelledError

    def _explained(self, error: openai.APIStatusError) -> Exception:
        status, url, body = error.status_code, self._server.url, error.body
        if 300 <= status < 400:
            return InputError(
                f"{url} redirects to another address, which sslviz does not follow. "
                "If you trust that one, name it instead."
            )
        if status == 401:
            what = "did not accept the key" if self._server.key else "needs a key"
            return InputError(f"{url} {what}. Give one in {KEY_VARIABLE}, or on the page.")
        said = self.quoted(body.get("message", body) if isinstance(body, dict) else body or "")
        reason = f"{url} replied with the error {status}" + (f" ({said})." if said else ".")
        if status in (404, 405):
            return InputError(f"{reason} Check the model's name and the address. {USUAL_END}")
        return NoReply(reason)


def _completion(response: Any) -> Completion:
    """The client does not check a response's shape, so a wrong one raises here."""
    choice, usage = response.choices[0], response.usage
    text = choice.message.content or ""
    if not isinstance(text, str):
        text = "".join(part.get("text", "") for part in text)
    is_refusal = bool(choice.message.refusal) or choice.finish_reason == "content_filter"
    counts = (usage and usage.prompt_tokens), (usage and usage.completion_tokens)
    tokens = (min(max(int(each or 0), 0), 10**9) for each in counts)
    is_cut = choice.finish_reason == "length"
    return Completion(text, is_refusal, is_cut, _probability(choice.logprobs), *tokens)


def _probability(logprobs: Any) -> float | None:
    """Only the tokens after any thoughts count."""
    total = None
    for each in (logprobs and logprobs.content) or ():
        total = None if each.token == "</think>" else (total or 0) + (each.logprob or 0)
    return None if total is None or math.isnan(total) else math.exp(min(total, 0))
