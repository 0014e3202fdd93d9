"""This module downloads one file from the Hugging Face hub into the hub's cache."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sslviz.errors import InputError
from sslviz.progress import Cancelled, Progress

DOWNLOADING = "Downloading the model"
UNKNOWN = (
    "Cannot load the model {!r}: it is no folder here, and the Hugging Face hub did not give it "
    "out. Check the name, and that the model is open to you."
)
WAITS = (1, 2, 4, 8, 16)
"""A busy hub is asked again after so many seconds, or as many as it names up to `LONGEST_WAIT`."""
LONGEST_WAIT = 60


class Unreachable(InputError):
    """The hub gave no answer about a file, so it is unknown whether the model has it."""


def fetch(model: str, name: str, revision: str, progress: Progress) -> Path | None:
    """Download one file. Return None if the model has no such file at this revision."""
    from huggingface_hub import errors

    waits = iter(WAITS)
    while True:
        progress(0.0, DOWNLOADING)
        try:
            return _download(model, name, revision, progress)
        except Cancelled:
            raise
        except errors.HFValidationError as error:
            raise InputError(UNKNOWN.format(model)) from error
        except Exception as error:  # Those of the hub's HTTP client differ between its versions.
            wrapped = isinstance(error, errors.LocalEntryNotFoundError)
            cause: Any = (error.__cause__ or error) if wrapped else error
            if not isinstance(cause, errors.HfHubHTTPError):
                raise Unreachable(
                    f"The model {model!r} could not be downloaded: {str(cause)[:100].rstrip('.')}. "
                    "Go online for one download, give a model's folder, or do without a "
                    "pretrained model."
                ) from error
            # By the status, since a mirror of the hub may not say which kind of error it is.
            status = cause.response.status_code
            if status == 404:
                return None
            if status < 500 and status not in (408, 429):
                raise InputError(UNKNOWN.format(model)) from error
            if (seconds := next(waits, None)) is None:
                raise Unreachable(
                    f"The model {model!r} could not be downloaded, because the Hugging Face hub "
                    f"is busy or down (status {status}). Try again in a few minutes."
                ) from error
            named = cause.response.headers.get("Retry-After", "")
            _wait(min(int(named), LONGEST_WAIT) if named.isdecimal() else seconds, progress)


def _download(model: str, name: str, revision: str, progress: Progress) -> Path:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url, utils

    class Bar(utils.tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress(min(self.n / (self.total or float("inf")), 1.0), DOWNLOADING)

    with _without_xet():
        # This fails at once, where a download would try for 20 s and could not be cancelled.
        get_hf_file_metadata(hf_hub_url(model, name, revision=revision))
        return Path(hf_hub_download(model, name, revision=revision, tqdm_class=Bar))


@contextmanager
def _without_xet() -> Iterator[None]:
    """Download by plain HTTP. Xet reports from its own threads, so `Cancelled` cannot stop it."""
    from huggingface_hub import constants

    before, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before


def _wait(seconds: float, progress: Progress) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        progress(0.0, "Waiting for the Hugging Face hub, which is busy")
        time.sleep(0.1)
