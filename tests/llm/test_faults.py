"""The command against a server that goes wrong, and what becomes of the key."""

import logging
import os
import subprocess
import sys
from collections import Counter
from threading import Event

import pytest

from sslviz.cli import main
from sslviz.llm import chat
from sslviz.llm.record import run_records
from sslviz.llm.sending import AT_ONCE
from sslviz.table import limits
from tests.llm.tickets import labels, started, texts, tickets, topic
from tests.llm_server import Response, error, mock_model, said

KEY = "sk-only-for-this-server"
FRAME, TRUTH = tickets(45)


@pytest.fixture
def project(monkeypatch):
    monkeypatch.delenv("SSLVIZ_API_KEY", raising=False)
    return started(FRAME)


def command(project, mock, *flags):
    return ["ask", str(project.path), "--url", mock.url, "--model", "m", *flags]


def test_faults_are_retried_or_counted_and_only_failures_are_asked_again(project, capsys):
    always = [error(500), error(400), Response(200, b"<html>"), Response(200, {"choices": []})]
    always += [said(None, refusal="No."), said("", finish="content_filter"), "zebra"]
    once, seen = [error(429), error(503), None], Counter()

    def reply(request):
        seen[row := FRAME.text.tolist().index(request.item["text"])] += 1
        if 10 <= row < 17:
            return always[row - 10]
        return once[row] if row < 3 and seen[row] == 1 else topic(request)

    with mock_model(reply) as mock:
        assert main(command(project, mock)) == 0
        counts = "38 with a guess, 1 whose reply named no class, 2 refused, 4 with no reply"
        assert counts in capsys.readouterr().err
        mock.reply, mock.requests = topic, []
        assert main(command(project, mock)) == 0
    assert sorted(texts(mock)) == sorted(FRAME.text[10:14])
    assert run_records(project)[0].kinds == {"guess": 42, "unreadable": 1, "refusal": 2}


def test_a_late_reply_is_given_up(project, monkeypatch, capsys):
    monkeypatch.setattr(chat, "SECONDS", 0.5)
    monkeypatch.setattr(chat, "FIRST_RETRIES", 0)
    monkeypatch.setattr(chat, "RETRIES", 0)
    over = Event()
    with mock_model(lambda _: over.wait(30) and None) as mock:
        assert main(command(project, mock, "--rows", "1")) == 2
        over.set()
    assert "did not reply in time" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("response", "message", "most"),
    [
        (error(401, f"{KEY} is wrong"), "did not accept the key", 1),
        (error(404, f"No such model for {KEY}"), "No such model for [key]", 1),
        (error(400, f"No credit on {KEY}"), "stopped after 3 failures", 9),
        (said(f"I am {KEY}"), "none of the last 30 replies", 30 + AT_ONCE),
    ],
)
def test_a_hopeless_run_stops_early_and_the_key_is_nowhere(
    project, monkeypatch, capsys, caplog, response, message, most
):
    monkeypatch.setenv("SSLVIZ_API_KEY", KEY)
    caplog.set_level(logging.INFO)
    with mock_model(lambda _: response) as mock:
        assert main(command(project, mock)) == 2
    printed = "".join(capsys.readouterr())
    assert message in printed and len(mock.requests) <= most
    assert KEY not in printed + caplog.text and KEY.encode() not in project.path.read_bytes()


@pytest.mark.parametrize("key", [KEY, None])
def test_nothing_comes_from_another_programs_variables(project, monkeypatch, key):
    with mock_model(topic) as mock, mock_model(topic) as other:
        for name in "API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID":
            monkeypatch.setenv(f"OPENAI_{name}", "foreign")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Own: foreign\nAuthorization: foreign")
        for name in "OPENAI_BASE_URL", "http_proxy", "all_proxy":
            monkeypatch.setenv(name, other.url)
        for name in "no_proxy", "NO_PROXY":
            monkeypatch.delenv(name, raising=False)
        if key:
            monkeypatch.setenv("SSLVIZ_API_KEY", key)
        assert main(command(project, mock, "--rows", "2")) == 0
    assert len(mock.requests) == 2 and not other.requests
    for headers, _ in mock.requests:
        assert headers.get("authorization") == (key and f"Bearer {key}")
        assert "foreign" not in str(headers)


def test_a_redirect_is_not_followed(project, capsys):
    with mock_model(topic) as other, mock_model(None) as mock:
        mock.reply = lambda _: Response(307, {}, [("Location", f"{other.url}/chat/completions")])
        assert main(command(project, mock)) == 2
    assert "redirects" in capsys.readouterr().err and not other.requests


@pytest.mark.parametrize("refused", ["logprobs", "temperature", "max_tokens"])
def test_an_option_that_the_server_refuses_is_dropped_once(project, refused):
    with mock_model(lambda r: error(400) if refused in r.body else topic(r)) as mock:
        assert main(command(project, mock)) == 0
    assert len(mock.requests) <= 45 + 2 and labels(project).tolist() == TRUTH.tolist()
    assert run_records(project)[0].temperature == (0 if refused == "logprobs" else None)


def test_a_model_that_thinks_gets_the_room(project):
    def reply(request):
        if request.body["max_tokens"] < 500:
            return said("<think>Hm,", finish="length")
        return f"<think>Hm, ka?</think>{topic(request)}"

    with mock_model(reply) as mock:
        assert main(command(project, mock)) == 0
    assert len(mock.requests) == 46 and labels(project).tolist() == TRUTH.tolist()


def test_a_killed_run_resumes(project):
    def kill_midway(request):
        if len(mock.requests) >= 20:
            return process.kill()
        return topic(request)

    with mock_model(kill_midway) as mock:
        arguments = [sys.executable, "-m", "sslviz", *command(project, mock)]
        process = subprocess.Popen(arguments, env=os.environ, stderr=subprocess.DEVNULL)
        assert process.wait(120)
        mock.reply = topic
        assert main(command(project, mock)) == 0
    assert set(texts(mock)) == set(FRAME.text) and len(mock.requests) <= 45 + AT_ONCE


def test_a_dry_run_prints_the_prompt_which_can_be_edited_and_is_kept(project, capsys, tmp_path):
    with mock_model(topic) as mock:
        assert main(command(project, mock, "--dry-run", "--rows", "7")) == 0
        prompt, said = capsys.readouterr()
        assert "sends 7 rows" in said and not mock.requests
        (file := tmp_path / "prompt.txt").write_text(f"Be brief. {prompt}")
        assert main(command(project, mock, "--rows", "2", "--prompt", str(file))) == 0
        assert main(command(project, mock, "--rows", "3")) == 0
    assert [each.prompt for each in mock.requests] == [f"Be brief. {prompt.strip()}"] * 3


def test_bad_input_sends_nothing(project, capsys, monkeypatch):
    with mock_model(topic) as mock:
        for flags, message in [
            (["--url", mock.url.removeprefix("http://")], "with http://"),
            (["--url", mock.url.replace("//", f"//me:{KEY}@")], "without a password"),
            (["--url", f"{mock.url}?key={KEY}"], "without a password"),
            (["--model", " "], "name of the model"),
            (["--field", "mood"], "no field 'mood'"),
            (["--prompt", "missing.txt"], "Cannot read"),
        ]:
            assert main(command(project, mock, *flags)) == 2
            assert message in (said := capsys.readouterr().err) and KEY not in said
        monkeypatch.setattr(limits, "CONFINED", True)
        assert main(command(project, mock)) == 2
    assert "classroom" in capsys.readouterr().err and not mock.requests
