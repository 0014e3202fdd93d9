"""These tests check what each lesson says of its picture: at first, when tried, and failing."""

import re
from functools import cache

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from sslviz.lessons import DEMOS, failing, opening
from sslviz.lessons.methods.checks import intervals


@cache
def shown(lesson, start=opening, **values):
    link = start(DEMOS[lesson]).but(**values)
    board = link.board()
    return board, link.picture(board)


def ends(*args, **values):
    """Return the last frame of each film."""
    return [film[-1] for film in shown(*args, **values)[1].films]


def scores(*args, **values):
    return np.array([plane.accuracy for plane in ends(*args, **values)])


def number(text, place=0):
    """Return the number in this word of the text."""
    return float(text.split()[place].rstrip("%,"))


def test_unlabeled_points_help_while_there_is_a_gap_between_the_classes():
    for draw in (1, 2, 3):
        alone, helped = scores("unlabeled", draw=draw)
        assert alone < 0.9 < 0.98 < helped
    assert scores("unlabeled", noise=80)[1] < 0.9


def test_unlabeled_points_hurt_when_the_classes_cut_across_the_clusters():
    alone, hurt = scores("unlabeled", failing)
    assert hurt < alone - 0.2


def test_both_sides_of_the_first_lesson_show_the_same_points():
    board, picture = shown("unlabeled")
    alone, helped = picture.films
    assert np.array_equal(alone[0].hidden, board.given < 0)
    assert all(np.array_equal(a.hidden, b.hidden) for a, b in zip(alone, helped, strict=True))


def test_a_graph_in_pieces_has_no_energy():
    assert [plane.note for plane in ends("energy", k=2)] == ["energy 0"] * 2


def test_a_task_on_a_project_asks_for_no_control_that_is_gone():
    toy, own = opening(DEMOS["rules"]), opening(DEMOS["rules"]).but(data="project")
    assert "hidden features" in toy.task and "hidden features" not in own.task


def test_shades_cost_less_energy_than_the_mincut():
    cut, shaded = ends("energy")
    assert number(shaded.note, 1) < number(cut.note, 1)
    assert scores("energy").min() > 0.95


def test_two_neighbours_leave_points_unreached_and_a_short_reach_makes_up_for_many():
    assert all(np.mean(~plane.shares.any(axis=1)) > 0.3 for plane in ends("energy", k=2))
    assert scores("energy", k=50, sigma=1).max() < 0.9 < scores("energy", k=50).min()


def test_long_edges_make_mincut_snip_off_a_label_and_the_harmonic_function_flat():
    cut, shaded = ends("energy", failing)
    assert cut.shares.sum(axis=0).min() == 1
    assert shaded.shares[shown("energy", failing)[0].given < 0, 0].std() < 0.02


def test_the_walkers_and_the_voltmeter_read_the_harmonic_value():
    walkers, network = ends("walks")
    value = number(shown("walks")[1].captions[-1], -1)
    assert 0.2 < value < 0.8
    assert number(network.note) == value
    assert number(walkers.note) / 100 == pytest.approx(value, abs=0.06)


def test_the_walkers_question_is_not_answered_before_the_last_frame():
    picture = shown("walks")[1]
    assert picture.opening == 0
    assert all(caption.endswith("?") for caption in picture.captions[:-1])
    for plane in (plane for film in picture.films for plane in film[:-1]):
        assert not plane.shares.any() and not plane.edges.arrows
        assert not re.search(r"\d\.\d", " ".join([plane.note, *plane.tags.values()]))


def test_on_an_island_no_walker_stops_and_no_current_flows():
    walkers, network = ends("walks", failing)
    assert walkers.note.endswith("100% walking")
    on_island = np.isin(network.edges.ends[:, 0], walkers.walkers)
    assert on_island.any()
    assert not network.edges.widths[on_island].any()


def test_the_plain_rule_collapses_in_many_dimensions_and_the_others_do_not():
    assert number(ends("rules")[0].note) > 90
    plain, *repaired = np.mean([scores("rules", draw=draw) for draw in range(1, 9)], axis=0)
    assert plain < 0.85 < 0.93 < min(repaired)
    assert scores("rules", extra=0)[0] > 0.95


def test_both_repairs_give_a_small_class_too_much():
    plain, *repaired = ends("rules", failing)
    small = shown("rules", failing)[0].truth.sum()
    for plane in repaired:
        assert plane.shares[:, 1].sum() > 1.5 * small
        assert plane.accuracy < plain.accuracy


def test_a_is_the_most_uncertain_and_the_best_question_is_in_b():
    assert sorted(ends("what-if")[0].tags.values()) == ["B: best question", "a: most uncertain"]
    board, picture = shown("what-if")
    # The risks and the values are those that Zhu, Lafferty and Ghahramani (2003) print.
    assert picture.captions[0].endswith("question: 1.1. After the most uncertain: 2.9.")
    now, *answers = ends("what-if")
    np.testing.assert_allclose(now.shares[2:, 1], [0.43] + [0.32] * 9, atol=0.015)
    assert len(board.given) == 12
    for answer, plane in enumerate(answers):
        assert np.all(plane.shares[3:].argmax(axis=1) == answer)


def test_the_risk_of_any_question_is_the_mean_over_its_answers():
    picture = shown("what-if", data="moons", noise=60, focus=7)[1]
    now, *answers = (film[0] for film in picture.films)
    mean = now.shares[7] @ [number(plane.note) for plane in answers]
    assert float(picture.captions[0].split()[6].rstrip(".")) == pytest.approx(mean, abs=0.1)


def test_a_field_that_is_sure_and_wrong_expects_few_errors_and_makes_many():
    now = ends("what-if", failing)[0]
    assert number(now.note) < 5 < 50 < now.wrong.sum()


@pytest.mark.parametrize("draw", [1, 2])
def test_expected_error_tours_the_chessboard_and_uncertainty_misses_squares(draw):
    expected, uncertain, random = scores("race", draw=draw)
    assert max(uncertain, random) < 0.9 < 0.98 < expected
    squares = np.floor(2 * (shown("race", draw=draw)[0].places + 1)) @ [1, 4]
    visited = [len(set(squares[plane.given >= 0])) for plane in ends("race", draw=draw)]
    assert visited[1] < visited[2] < visited[0] == 16


def test_random_questions_beat_expected_error_where_the_field_is_sure_and_wrong():
    expected, _, random = scores("race", failing)
    assert expected < random - 0.1


def test_all_three_criteria_learn_that_only_height_counts():
    for film, sign in zip(shown("scales")[1].films, (-1, 1, 1), strict=True):
        assert np.all(sign * np.diff([number(plane.title, 1) for plane in film]) >= 0)
        assert number(film[-1].note, 1) > 5 * number(film[-1].note, 3)
        assert film[0].accuracy < 0.8 < 0.98 < film[-1].accuracy


def test_entropy_and_accuracy_can_fall_together():
    first, *_, last = shown("scales", failing)[1].films[0]
    assert number(last.title, 1) < number(first.title, 1)
    assert last.accuracy < first.accuracy - 0.2


def test_the_second_mode_finds_the_moons_until_noise_fills_the_gap():
    def agreement(start):
        board, picture = shown("spectrum", start)
        same = np.mean(picture.films[0][1].shares.argmax(axis=1) == board.truth)
        return max(same, 1 - same)

    assert agreement(failing) < 0.85 < 0.97 < agreement(opening)


def test_the_chessboard_has_a_mode_of_no_frequency_for_each_island():
    board, picture = shown("spectrum", data="chessboard", noise=10)
    still = sum(plane.note == "λ = 0" for plane in picture.films[0])
    assert still == connected_components(board.graph().weights)[0] > 4


def test_graph_kernels_follow_the_spiral_until_noise_bridges_its_arms():
    rbf, diffusion, walk = ends("kernels")
    assert number(rbf.note) < 70 < 98 < min(number(diffusion.note), number(walk.note))
    assert np.corrcoef(diffusion.shares[:, 0], walk.shares[:, 0])[0, 1] > 0.9
    assert number(ends("kernels", failing)[1].note) < 80


def test_the_graph_term_moves_the_boundary_into_the_gap():
    supervised, semi_supervised, laprls = scores("ssl-mlp")
    assert max(supervised, scores("ssl-mlp", graph=0)[1]) < 0.9 < min(semi_supervised, laprls)


def test_without_two_of_its_terms_ssl_mlp_is_the_supervised_network():
    supervised, stripped, _ = ends("ssl-mlp", graph=0, entropy=0)
    np.testing.assert_array_equal(stripped.ground, supervised.ground)


@pytest.mark.parametrize("term", [{"entropy": 1}, {"decay": 0.3}])
def test_entropy_and_decay_each_make_the_network_less_sure(term):
    bare = {"graph": 0, "entropy": 0, "decay": 0}
    before, after = (number(ends("ssl-mlp", **values)[1].note) for values in (bare, bare | term))
    assert after < before - 5


def test_the_graph_term_loses_when_the_classes_cut_across_the_clusters():
    supervised, semi_supervised, _ = scores("ssl-mlp", failing)
    assert semi_supervised < supervised - 0.1


def test_em_needs_the_labels_only_to_name_gaussians():
    alone, helped = scores("em")
    assert alone < 0.95 < min(helped, scores("em", labels=1)[1])


def test_em_can_grow_likelier_and_less_accurate():
    (likelihoods,) = shown("em", failing)[1].chart.curves.values()
    alone, hurt = scores("em", failing)
    assert likelihoods[-1] > likelihoods[0]
    assert hurt < alone - 0.2


def test_the_transductive_line_swings_into_the_gap_in_some_draws():
    plain, transductive = ends("tsvm")
    assert plain.accuracy < 0.7 < 0.98 < transductive.accuracy
    assert number(transductive.note) < number(plain.note) / 5
    assert scores("tsvm", draw=1)[1] < 0.7


def test_the_transductive_line_halves_classes_of_unequal_size():
    plain, transductive = ends("tsvm", failing)
    assert transductive.shares.argmax(axis=1).mean() == pytest.approx(0.5, abs=0.1)
    assert transductive.accuracy < plain.accuracy - 0.2


def test_co_training_crosses_every_gap_if_each_half_tells_the_class():
    for film in shown("co-training")[1].films:
        assert film[0].accuracy < 0.7 < 0.99 < film[-1].accuracy
    assert scores("co-training", failing).max() < 0.65


def test_the_bound_chooses_better_than_the_fit_to_the_labels():
    film = shown("triangle")[1].films[0]
    assert np.all(np.diff([number(plane.note, 1) for plane in film]) >= 0)
    most_flexible, chosen = np.mean([scores("triangle", draw=draw) for draw in range(1, 7)], axis=0)
    assert chosen > most_flexible + 0.05
    assert scores("triangle")[1] > max(film[0].accuracy, film[-1].accuracy) + 0.05


def test_a_lucky_straight_line_is_kept():
    film, (chosen,) = shown("triangle", failing)[1].films
    assert chosen.title == "Chosen: degree 1"
    assert number(chosen.note, 1) / 100 > chosen.accuracy
    assert chosen.accuracy < 0.6 < 0.95 < film[1].accuracy


def interval(plane):
    return number(plane.note) / 100, number(plane.note.replace(":", ""), 2) / 100


def test_the_least_sure_look_too_bad_the_surest_too_good_and_random_checks_hold_the_truth():
    board, picture = shown("proof")
    best = picture.films[0][0].shares.argmax(axis=1)
    truth = np.mean((best == board.truth)[board.given < 0])
    assert picture.captions[-1].endswith(f"{truth:.0%} are right.")
    (low, high), least_sure, surest = map(interval, ends("proof"))
    assert least_sure[1] < low < truth < high < surest[0]
    assert ["holds" in plane.note for plane in ends("proof")] == [True, False, False]
    for film in picture.films:
        assert np.ptp(interval(film[-1])) < np.ptp(interval(film[0])) / 2


def test_a_random_interval_holds_the_truth_19_times_in_20_wherever_one_stops():
    rng, errors = np.random.default_rng(0), np.arange(396) < 80
    runs = np.array([intervals(rng.permutation(errors), range(5, 121, 5)) for _ in range(400)])
    holds = (runs[..., 0] <= 316 / 396 + 1e-9) & (runs[..., 1] >= 316 / 396 - 1e-9)
    assert holds.all(axis=1).mean() >= 0.95


def test_overlooked_errors_make_a_random_sample_prove_too_much():
    truth = shown("proof", failing)[1].chart.curves["Truth"][-1]
    random = ends("proof", failing)[0]
    assert interval(random)[0] > truth + 0.05
    assert "misses" in random.note


@pytest.mark.parametrize("draw", [1, 2, 3])
def test_columns_of_noise_ruin_the_graph_and_the_weight_moves_to_the_forest(draw):
    graph, forest, combined = shown("forest", draw=draw)[1].films
    assert graph[-1].accuracy < 0.7 < 0.85 < graph[0].accuracy
    assert min(plane.accuracy for plane in (*forest, *combined)) > 0.85
    assert number(combined[-1].note, -1) > max(50, number(combined[0].note, -1))


def test_with_few_labels_the_graph_follows_a_spiral_and_the_forest_does_not():
    step = failing(DEMOS["forest"]).step
    graph, forest, combined = (film[step] for film in shown("forest", failing)[1].films)
    assert forest.accuracy < 0.75 < 0.95 < min(graph.accuracy, combined.accuracy)
    assert number(combined.note, -1) < 20
