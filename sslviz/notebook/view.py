"""This widget is the Label page. It carries between the page's halves what the app's routes do."""

import json
import secrets
from importlib import resources
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from sslviz.errors import InputError, StorageError
from sslviz.project import Project
from sslviz.ui.exchange import packed
from sslviz.ui.label.tab import LabelTab
from sslviz.ui.media import content_at

WEB = Path(__file__).parents[1] / "ui" / "web"


class LabelWidget(anywidget.AnyWidget):
    """All travels as messages and not as the widget's state, which a notebook may save."""

    _esm = (WEB / "notebook" / "widget.js").read_text("utf-8")
    edition = traitlets.Unicode(secrets.token_hex(4)).tag(sync=True)
    """It is new with each kernel, which may be newer than the files that the browser has."""
    project = traitlets.Unicode().tag(sync=True)
    """This ID begins the addresses of the project's media."""

    def __init__(self, project: Project) -> None:
        super().__init__(project=project.id)
        self._tab = LabelTab(project)
        self.on_msg(self._respond)

    def refresh(self) -> None:
        """Tell each cell that shows it to ask for a new scene."""
        self.send({"changed": True})

    def _respond(self, _: Any, message: dict[str, Any], buffers: list[bytes]) -> None:
        try:
            self.send({"id": message["id"]}, [self._response(message["name"], message["body"])])
        except Exception as error:  # The cell would wait for ever.
            self.send({"id": message["id"], "problem": str(error) or repr(error)})
            if not isinstance(error, InputError | StorageError):
                raise

    def _response(self, name: str, body: dict[str, Any]) -> bytes:
        if not name:
            return packed(self._tab.answer(body))
        if name == "media":
            return content_at(self._tab.project.dataset, *body["address"].split("/")[-3:]).body
        return json.dumps(_files() if name == "files" else self._tab.reply(name, body)).encode()


def _files() -> dict[str, str]:
    """Return the page's files, by their paths on the app's server."""
    ours = [*WEB.rglob("*.js"), *WEB.rglob("*.css")]
    files = {file.relative_to(WEB).as_posix(): file.read_text("utf-8") for file in ours}
    plotly = resources.files("plotly") / "package_data" / "plotly.min.js"
    return files | {"plotly.min.js": plotly.read_text("utf-8")}
