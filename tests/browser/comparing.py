"""The Compare page as its tests use it."""

from dataclasses import replace

from sslviz.data import ImportOptions, prepare
from sslviz.project import create_project
from tests.projects import table_of


def with_hidden_answers(frame, truth, **options):
    """Return the path of a project that keeps `truth` hidden."""
    dataset = prepare(table_of(frame), ImportOptions())
    return create_project(replace(dataset, answers=truth), **options)


def switch_within_the_visit(page, url):
    """Go to `url` as the browser's Back button would, so that the visit and its state last."""
    page.evaluate(
        "url => { history.pushState({}, '', url); dispatchEvent(new PopStateEvent('popstate')) }",
        url,
    )
