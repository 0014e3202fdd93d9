import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import sslviz
from sslviz.cli import main
from sslviz.errors import InputError
from sslviz.project import Project, add_project_file
from tests.projects import label

KINDS = np.arange(60) % 3
FRAME = pd.DataFrame(
    {
        "weight": KINDS * 10 + np.random.default_rng(0).random(60),
        "colour": pd.Categorical(np.array(["red", "green", "blue"])[KINDS]),
    }
)
INDEXES = {
    "shuffled": pd.Index(np.random.default_rng(0).permutation(60)),
    "text": pd.Index([f"row {i}" for i in range(60)], name="key"),
    "dates": pd.date_range("2020", periods=60),
    "pairs": pd.MultiIndex.from_product([["a", "b"], range(30)]),
}


@pytest.mark.parametrize("kind", INDEXES)
def test_rows_are_named_by_the_index_also_after_reopening(kind, tmp_path):
    frame = FRAME.set_axis(INDEXES[kind])
    truth, session = pd.Series(KINDS, frame.index), sslviz.open(frame)
    for _ in range(3):
        row = session.suggest()
        session.label(row, truth.loc[row])
        assert session.predictions().loc[row, "source"] == "human"
    assert session.predictions()["label"].to_dict() == truth.to_dict()
    assert session.probabilities().idxmax(axis=1).to_dict() == truth.to_dict()
    session.save(tmp_path / "a.sslviz")
    again = sslviz.open(tmp_path / "a.sslviz")
    assert again.predictions()["label"].to_dict() == truth.astype(str).to_dict()
    assert again.suggest() == session.suggest()


def test_a_frame_a_file_and_the_command_agree(tmp_path):
    frame = FRAME.assign(kind=pd.Series(["a", "b", "c", "a"]))
    frame.to_csv(path := tmp_path / "rows.csv", index=False)
    assert main(["propagate", str(path), "--label-column", "kind", "-o", f"{path}.parquet"]) == 0
    expected = pd.read_parquet(f"{path}.parquet")
    for source in (frame, path):
        found = sslviz.open(source, label_column="kind").predictions()
        assert found["label"].tolist() == expected["sslviz_label"].tolist()
        assert found["source"].tolist() == expected["sslviz_source"].tolist()
        np.testing.assert_allclose(found["confidence"], expected["sslviz_confidence"], atol=1e-3)


def test_labels_that_are_numbers_stay_numbers():
    session = sslviz.open(FRAME.assign(y=pd.Series([7, 8, 9])), label_column="y")
    session.label(3, 7)
    assert session.predictions()["label"].tolist() == (KINDS + 7).tolist()
    assert session.probabilities().columns.tolist() == [7, 8, 9]


def test_classes_guesses_and_roles_arrive():
    frame = FRAME.assign(said=np.array(["x", "y", "z"])[KINDS])
    classes = {"x": "small", "y": "", "z": "large"}
    session = sslviz.open(frame, classes=classes, guess_columns=["said"], roles={"colour": "shown"})
    assert session.roles == {"weight": "number", "colour": "shown", "said": "guess"}
    found = session.predictions()
    assert found["label"].tolist() == frame["said"].tolist()
    assert set(found["source"]) == {"propagated"}


def test_a_mask_is_one_step_and_follows_its_own_index():
    session = sslviz.open(FRAME.set_axis(INDEXES["shuffled"]))
    mask = pd.Series(np.arange(60) < 4)
    session.label(mask, "few")
    assert sorted(session.predictions().query("source == 'bulk'").index) == [0, 1, 2, 3]
    session.undo()
    assert session.predictions()["label"].isna().all()
    session.redo()
    session.skip(~mask)
    assert session.suggest() is None


def test_the_app_and_the_notebook_take_turns_and_lose_nothing(tmp_path):
    first, path = sslviz.open(FRAME), tmp_path / "fruit.sslviz"
    first.label(0, "a")
    first.save(path)
    first.save(path)
    assert Project(add_project_file(path.read_bytes(), path.name)).name == "fruit"
    assert sslviz.open("fruit").predictions().equals(first.predictions())

    label(Project(path), [1], ["b"])
    with pytest.raises(InputError, match="1 step of work that this session lacks"):
        first.save(path)
    before, second = path.read_bytes(), sslviz.open(path)
    second.label(2, "c")
    assert path.read_bytes() == before
    second.save(path)
    assert Project(path).settled().given_names()[:4].tolist() == ["a", "b", "c", None]


def test_running_a_notebook_again_resumes_its_project(tmp_path):
    frame, path = FRAME.set_axis(INDEXES["text"]), tmp_path / "fruit.sslviz"
    for answers in (1, 2, 3):
        session = sslviz.open(frame, classes=[0, 1], project=path)
        session.label(row := session.suggest(), KINDS[frame.index.get_loc(row)])
        session.save(path)
        assert Project(path).ledger.state.given == answers
    assert session.predictions()["label"].tolist() == KINDS.tolist()
    listed = sslviz.open(frame, classes=[0, 1, 7], project=path).probabilities().columns
    assert 7 in listed and Project(path).name == "fruit"
    sslviz.open(path, project=path).label("row 59", "2")
    assert Project(path).ledger.state.given == 4
    for other, options in [
        (frame[::-1], {}),
        (frame.assign(weight=frame.weight + 1), {}),
        (frame.reset_index(drop=True), {}),
        (frame, {"roles": {"colour": "shown"}}),
    ]:
        with pytest.raises(InputError, match="Name another project"):
            sslviz.open(other, project=path, **options)


def test_a_fresh_session_replaces_saved_answers_only_when_told_to(tmp_path):
    first, path = sslviz.open(FRAME), tmp_path / "fruit.sslviz"
    sslviz.open(FRAME).save(path)
    first.label(0, "a")
    first.save(path)
    with pytest.raises(InputError, match="overwrite=True"):
        sslviz.open(FRAME).save(path)
    assert Project(path).ledger.state.given == 1
    sslviz.open(FRAME).save(path, overwrite=True)
    assert Project(path).ledger.state.given == 0


@pytest.mark.parametrize("kind", INDEXES)
def test_the_index_survives_a_merge_and_is_a_column_of_the_export(kind, tmp_path):
    frame, paths = FRAME.set_axis(INDEXES[kind]), [tmp_path / f"{n}.sslviz" for n in "abc"]
    for path, rows in zip(paths, ([0, 1], [2]), strict=False):
        session = sslviz.open(frame, project=path)
        for row in rows:
            session.label(frame.index[row], str(KINDS[row]))
    assert main(["merge", str(paths[0]), str(paths[1]), "-o", str(paths[2])]) == 0
    joined = frame.join(sslviz.open(paths[2]).predictions())
    assert joined["label"].tolist() == KINDS.astype(str).tolist()
    assert main(["export", str(paths[2]), "-o", str(tmp_path / "out.csv")]) == 0
    exported, levels = pd.read_csv(tmp_path / "out.csv", dtype=str), frame.index.nlevels
    names = [name or f"index{level or ''}" for level, name in enumerate(frame.index.names)]
    assert list(exported)[: levels + 2] == [*names, "weight", "colour"]
    assert exported.iloc[5, levels - 1].startswith(str(frame.index.get_level_values(-1)[5])[:10])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sslviz.open(pd.concat([FRAME, FRAME])), "reset_index"),
        (lambda: sslviz.open(np.eye(3)), "Labeler"),
        (lambda: sslviz.open("nowhere.csv"), "no project or file"),
        (lambda: sslviz.open(FRAME, label_column="kind"), "no column 'kind'"),
        (lambda: sslviz.open(FRAME, seed=-1), "seed"),
        (lambda: sslviz.open(FRAME).label([0, 60], "a"), "no row 60"),
        (lambda: sslviz.open(FRAME).label(0, None), "cannot name a class"),
        (lambda: sslviz.open(FRAME).save("rows.csv"), "ends in .sslviz"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_file_that_is_no_project_is_neither_opened_nor_overwritten(tmp_path):
    (path := tmp_path / "notes.sslviz").write_text("my notes")
    for call in (sslviz.open, sslviz.open(FRAME).save):
        with pytest.raises(InputError, match="no sslviz project"):
            call(path)
    assert path.read_text() == "my notes"


def test_the_library_loads_late_and_never_loads_streamlit():
    script = (
        "import sys, sslviz; print('numpy' in sys.modules);"
        "[getattr(sslviz, name) for name in dir(sslviz)]; import sslviz.notebook.view;"
        "print('streamlit' in sys.modules or 'umap' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\nFalse\n"
