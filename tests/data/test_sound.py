import io
import shutil
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import sslviz
from sslviz.cli import main
from sslviz.data import ImportOptions, ReadOptions, alike, load, prepare, read_table, write_table
from sslviz.errors import InputError
from sslviz.features.acoustics import describe
from sslviz.features.spectra import spectrogram
from sslviz.project import Project, create_project
from sslviz.project.adding import add_rows, plan_addition
from sslviz.project.export import export_fields
from sslviz.project.merging import merge_projects
from sslviz.table import limits
from sslviz.table.clips import RATE, encode, samples_of, seconds_of
from tests.data.making import zipped
from tests.projects import label
from tests.recordings import PITCHES, compressed, in_class_folders, tone, wav, write


def read(source, name=None, **options):
    return read_table(source, name=name, options=ReadOptions(**options))


def pitch_of(clip):
    samples = samples_of(clip)
    return np.abs(np.fft.rfft(samples)).argmax() * RATE / len(samples)


def melody(names):
    return wav(np.concatenate([tone(PITCHES[n], 1, seed=at) for at, n in enumerate(names)]))


def exported(project, path):
    frame = export_fields([project.settled()])
    write_table(frame, path, table=project.dataset.table)
    return path


def test_every_format_gives_the_same_pitch_length_and_level():
    samples = tone(1000, 1, 48_000)
    files = {f"a.{kind}": compressed(samples, kind) for kind in ("flac", "ogg", "mp3", "m4a")}
    files |= {"b.WAV": wav(tone(1000, 1, 8000), 8000), "misnamed.wav": files["a.mp3"]}
    files["tagged.mp3"] = files["a.mp3"] + b"APETAGEX" + bytes(range(200))
    table = read(zipped(files), "a.zip")
    assert len(table) == 7 and not table.notes
    for clip in table.media:
        assert pitch_of(clip) == pytest.approx(1000, abs=2)
        assert seconds_of(clip) == len(samples_of(clip)) / RATE == pytest.approx(1, abs=0.06)
        assert samples_of(clip).std() == pytest.approx(0.3 / 2**0.5, rel=0.1)


def test_joined_mp3_files_of_different_rates_are_heard_to_the_end():
    parts = [compressed(tone(p, 2, rate), "mp3", rate) for p, rate in [(300, 44100), (900, 22050)]]
    table = read(b"".join(parts), "both.mp3", window=2)
    assert [pitch_of(clip) for clip in table.media] == pytest.approx([300, 900], abs=2)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(count=st.integers(100, 300_000), window=st.floats(0.5, 12))
def test_windows_hold_every_sample_once_at_the_time_that_they_state(count, window):
    samples = np.random.default_rng(count).integers(-9000, 9000, count) / 2**15
    table = read(wav(samples), "field.wav", window=window)
    windows = [samples_of(clip) for clip in table.media]
    assert np.array_equal(np.concatenate(windows), samples)
    edges = np.cumsum([0, *map(len, windows)]) / RATE
    assert np.allclose(table.frame[["start", "end"]].T, [edges[:-1], edges[1:]], atol=6e-4)
    assert np.allclose(np.diff(edges)[:-1], window, atol=1e-4)
    assert len(windows) == 1 or 0.499 <= np.diff(edges)[-1] / window <= 1.501


def test_only_long_recordings_are_cut_unasked_and_in_flat_memory(tmp_path):
    long = wav(tone(500, 300))
    table = read(zipped(in_class_folders() | {"low/long.wav": long}), "a.zip")
    assert len(table) == 13 and "start" not in table.frame
    write(tmp_path, {"long.wav": long})
    tracemalloc.start()
    table = read(tmp_path / "long.wav")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(long) / 2
    assert table.frame["start"].tolist() == list(range(0, 300, 5))
    assert [(each.option, each.taken) for each in table.assumptions] == [("window", 5)]
    assert len(read(tmp_path / "long.wav", window=0)) == 1


def test_damaged_silent_and_empty_clips_are_named_and_stay_unreached(tmp_path):
    flac = compressed(tone(300, 2, 48_000), "flac")
    bad = {"cut.flac": flac[: len(flac) // 2], "text.mp3": b"no sound here" * 99}
    bad |= {"hum.wav": wav(np.full(800, 0.1)), "none.wav": wav([]), "zero.ogg": b""}
    bad["list.m4a"] = b"ffconcat version 1.0\nfile low/l0.wav\n"  # It names a file beside it.
    write(tmp_path / "in", in_class_folders() | bad)
    project = Project(create_project(load(tmp_path / "in")))
    assert set(project.dataset.notes) == {
        "Left 4 damaged clips unreached: 'cut.flac', 'list.m4a', 'text.mp3', 'zero.ogg'.",
        "Left 1 silent clip unreached: 'hum.wav'.",
        "Left 1 empty clip unreached: 'none.wav'.",
    }
    sources = project.settled().predictions()["source"]
    assert set(project.dataset.table.frame["file"][sources == "unreached"]) == set(bad)
    with pytest.raises(InputError, match="no sound that can be heard"):
        read(zipped(bad), "bad.zip")


@pytest.mark.parametrize("kind", ["flac", "ogg"])
def test_damage_within_a_recording_is_named_and_shifts_no_later_window(kind):
    samples = np.concatenate([tone(pitch, 4, 48_000) for pitch in (300, 600, 900, 1200, 1500)])
    content = bytearray(compressed(samples, kind))
    middle = len(content) * 9 // 20
    content[middle : middle + 300] = bytes(300)
    table = read(bytes(content), f"a.{kind}", window=4)
    assert [clip and round(pitch_of(clip), -1) for clip in table.media] == [
        300,
        600,
        b"",
        1200,
        1500,
    ]
    assert f"'a.{kind} at 8 s'" in table.notes[0]
    assert table.frame["end"].iloc[-1] == pytest.approx(20, abs=0.03)


def test_limits_and_bad_windows_are_refused(monkeypatch):
    content = wav(tone(300, 61))
    for window in (-1, 0.01, 601, float("nan"), "5"):
        with pytest.raises(InputError, match=r"0\.1 to 600 seconds"):
            read(content, "a.wav", window=window)
    for limit, window, said in [
        ({"sound_minutes": 1}, None, "of sound, the limit"),
        ({"clips": 30}, 1, "more than 30 clips"),
        ({"clip_seconds": 60}, 0, "a.wav lasts more than 60 seconds"),
    ]:
        monkeypatch.setattr(limits, "USUAL", limits.Limits(**limit))
        with pytest.raises(InputError, match=said):
            read(content, "a.wav", window=window)


def test_a_column_holds_paths_or_bytes(tmp_path):
    files = {"a.wav": wav(tone(300)), "b.wav": wav(tone(900))}
    write(tmp_path / "audio", files)
    (tmp_path / "t.csv").write_text("path,who\nb.wav,1\ngone.wav,2\na.wav,2\nb.wav,1\n")
    table = read(tmp_path / "t.csv")
    assert [clip and pitch_of(clip) for clip in table.media] == [900, b"", 300, 900]
    assert table.notes == ("Left 1 missing clip unreached: 'row 2'.",)
    cells = [{"bytes": content, "path": name} for name, content in files.items()]
    table = read(pd.DataFrame({"audio": cells}).to_parquet(), "t.parquet")
    assert list(map(pitch_of, table.media)) == [300, 900]


def test_start_and_end_choose_a_part_unless_they_are_of_another_recording(tmp_path):
    write(tmp_path, {"a.wav": melody(["low", "high", "middle"]), "b.wav": melody(["high"])})
    (tmp_path / "t.csv").write_text("file,start,end\na.wav,2,3\na.wav,0,1\na.wav,0.5,0.75\n")
    assert list(map(pitch_of, read(tmp_path / "t.csv").media)) == [1000, 300, 300]
    assert list(map(seconds_of, read(tmp_path / "t.csv", times="ignored").media)) == [3] * 3
    (tmp_path / "t.csv").write_text("file,start,end\na.wav,0,3\nb.wav,50,51\n")
    assert list(map(seconds_of, read(tmp_path / "t.csv").media)) == [3, 1]


def test_class_folders_go_out_as_the_originals_and_come_back(tmp_path):
    files = in_class_folders()
    project = Project(create_project(load(write(tmp_path / "in", files))))
    with zipfile.ZipFile(exported(project, tmp_path / "out.zip")) as archive:
        assert {name: archive.read(name) for name in files} == files
    assert load(tmp_path / "out.zip").labels.tolist() == project.dataset.labels.tolist()


def test_windows_are_labeled_exported_with_their_times_and_read_again(tmp_path):
    truth = np.random.default_rng(0).choice(list(PITCHES), 40).tolist()
    write(tmp_path, {"field.wav": melody(truth)})
    session = sslviz.open(tmp_path / "field.wav", window=1, project=tmp_path / "p.sslviz")
    for name in PITCHES:
        session.label(truth.index(name), name)
    project = Project(tmp_path / "p.sslviz")
    frame = pd.read_csv(exported(project, tmp_path / "out.csv"))
    assert frame["sslviz_label"].tolist() == truth
    assert frame[["start", "end"]].to_numpy().tolist() == [[at, at + 1] for at in range(40)]
    for window in (None, 1):
        again = read(tmp_path / "out.csv", window=window)
        assert list(again.media) == list(project.dataset.table.media)
        assert list(again.frame) == list(frame)
    with zipfile.ZipFile(exported(project, tmp_path / "out.zip")) as archive:
        assert pitch_of(archive.read(f"{truth[7]}/field_7-8s.flac")) == PITCHES[truth[7]]
    assert (
        len(sslviz.open(pd.DataFrame({"f": [f"{tmp_path}/field.wav"]}), window=2).predictions())
        == 20
    )


def test_a_model_cuts_and_labels_a_new_recording_as_it_was_taught(tmp_path):
    write(tmp_path / "in", {f"{name}/a.wav": melody([name] * 8) for name in PITCHES})
    truth = ["high", "low", "low", "middle"]
    write(tmp_path, {"new.wav": melody(truth)})
    project = create_project(load(tmp_path / "in", ImportOptions(reading=ReadOptions(window=1))))
    model, out = f"{tmp_path}/m.sslviz-model", f"{tmp_path}/out.csv"
    main(["train", str(project), "-o", model])
    main(["predict", model, f"{tmp_path}/new.wav", "-o", out])
    assert pd.read_csv(out)["sslviz_label"].tolist() == truth
    found = sslviz.load_model(model).predict(pd.DataFrame({"path": [f"{tmp_path}/new.wav"]}))
    assert (found["label"].tolist(), found["start"].tolist()) == (truth, [0, 1, 2, 3])


def test_sound_survives_added_rows_a_move_and_a_merge(tmp_path):
    first, more = in_class_folders(), in_class_folders(2, seed=50)
    options = ImportOptions(reading=ReadOptions(folder_level=0))
    project = Project(create_project(load(write(tmp_path / "in", first), options)))
    shutil.rmtree(tmp_path / "in")
    moved = Project(shutil.copy(project.path, tmp_path / "moved.sslviz"))
    add_rows(moved, plan_addition(moved, read(zipped(more), "more.zip")))
    label(project, [0], "high")
    merged = Project(merge_projects([project, moved])).dataset
    expected = [wav(samples_of(merged.item(row).sound)) for row in range(len(merged))]
    assert expected == [files[name] for files in (first, more) for name in sorted(files)]
    with pytest.raises(InputError, match="holds no sound"):
        plan_addition(moved, read(b"x\n1\n2\n"))


def test_features_ignore_the_volume_and_take_the_shortest_clip():
    samples = np.float32(tone(700) * np.linspace(0, 1, 8000))
    assert np.allclose(describe(samples), describe(samples / 20), atol=0.01)
    assert np.isfinite(describe(np.float32([0.1, -0.1]))).all()


def test_a_spectrogram_has_time_to_the_right_and_pitch_upward():
    clip = encode(np.concatenate([tone(300), tone(3000)]))
    shades = np.asarray(Image.open(io.BytesIO(spectrogram(clip))).convert("L"))
    heights = 1 - shades[:, [100, 380]].argmax(axis=0) / len(shades)
    mels = np.log1p(np.array([300, 3000]) / 700) / np.log1p(8000 / 700)
    assert heights == pytest.approx(mels, abs=0.03)


def test_whisper_hears_a_clip_as_its_own_encoder_does_and_tells_tones_apart():
    import transformers

    from sslviz.features.pretrained import SOUND_MODEL, sounds

    table = read(zipped(in_class_folders(2) | {"low/none.wav": wav([])}), "a.zip")
    dataset = prepare(table, ImportOptions(embed="default"))
    X, labels = dataset.features[~dataset.empty], dataset.labels[~dataset.empty]
    assert len(X) == 6 and not dataset.features[dataset.empty].any()
    assert labels[(X @ X.T - np.eye(6)).argmax(axis=1)].tolist() == labels.tolist()
    assert np.allclose(alike(dataset, table).features, dataset.features, atol=1e-6)

    model = transformers.AutoModel.from_pretrained(SOUND_MODEL).requires_grad_(False)
    extractor = transformers.AutoFeatureExtractor.from_pretrained(SOUND_MODEL)
    inputs = extractor(samples := tone(440, 30), sampling_rate=RATE, return_tensors="pt")
    ours = sounds._whisper_states(model, lambda *_, **__: inputs, samples)
    theirs = model.encoder(inputs.input_features).last_hidden_state[0, : len(ours)]
    assert np.allclose(ours, theirs, atol=1e-4)


def test_a_model_of_waveforms_embeds_clips_of_any_length(tmp_path):
    import transformers

    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.Wav2Vec2Config(**sizes, intermediate_size=8, conv_dim=[8] * 7)
    transformers.Wav2Vec2Model(config).save_pretrained(tmp_path)
    table = read(zipped({"a.wav": wav([0.1, -0.1]), "b.wav": wav(tone(300, 12))}), "a.zip")
    with pytest.raises(InputError, match="not a model of sound"):
        prepare(table, ImportOptions(embed=str(tmp_path)))
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(tmp_path)
    X = prepare(table, ImportOptions(embed=str(tmp_path))).features
    assert X.shape == (2, 16) and np.allclose(np.linalg.norm(X, axis=1), 1)
