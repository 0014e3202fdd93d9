"""These tests race the query strategies in a browser."""

import os
import signal

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from sslviz.store import Store
from sslviz.store.runs import Run, Score, StoredRuns
from tests.browser.comparing import with_hidden_answers
from tests.browser.driving import Server, press
from tests.projects import animals


def start_race(page, server, path, seeds):
    page.goto(f"{server.url('compare', path)}&view=Race")
    page.get_by_role("spinbutton", name="Seeds").fill(str(seeds))
    page.keyboard.press("Enter")
    press(page, "Start the race")
    expect(page.get_by_role("button", name="Runs (1)")).to_be_visible()


def test_a_race_uses_the_guesses_and_outlives_a_refresh(page, server):
    frame, truth = animals(120, spread=30)  # The features say next to nothing.
    start_race(page, server, with_hidden_answers(frame.assign(guess=truth), truth), seeds=1)
    page.reload()
    expect(page.locator(".legendtext")).to_have_count(4, timeout=120_000)
    expect(page.get_by_text("against the hidden answers of 120 rows")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download CSV")
    scores = pd.read_csv(download.value.path())
    assert scores.strategy.nunique() == 4 and scores[scores.labels == 30].accuracy.min() > 0.9


def test_a_strategy_that_wins_18_of_20_seeds_has_paid_off(page, server):
    path = with_hidden_answers(*animals(500))
    random = np.linspace(0.6, 0.9, 20)
    curves = {"random": random, "margin": random + np.where(np.arange(20) < 18, 0.05, -0.01)}
    scores = [Score(name, 30, *each) for name in curves for each in enumerate(curves[name])]
    run = Run(settings={}, answers="sample", rows=500, scored=500, planned=40, scores=scores)
    StoredRuns(Store(path), "race").begin(run)
    page.goto(f"{server.url('compare', path)}&view=Race")
    expect(page.get_by_text("Chosen questions pay off here")).to_be_visible()
    expect(page.get_by_text("ahead with 18 of 20 seeds")).to_be_visible()


def test_too_few_hidden_answers_are_not_called_given_labels(page, server):
    page.goto(f"{server.url('compare', with_hidden_answers(*animals(60)))}&view=Race")
    expect(page.get_by_text("This project has 60 hidden answers in 3 classes")).to_be_visible()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_stopping_the_server_during_a_race_prints_no_traceback(page, home, capfd, stop):
    path = with_hidden_answers(*animals(1200))
    with Server(home) as server:
        start_race(page, server, path, seeds=20)
        expect(page.locator(".legendtext").first).to_be_visible(timeout=120_000)
        page.goto("about:blank")
        os.killpg(server.process.pid, stop)  # As a terminal does, to the workers too.
        server.process.wait(60)
    assert "Traceback" not in capfd.readouterr().err
