"""These tests check the lessons' graph methods against answers that were found another way."""

from itertools import islice, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm
from scipy.sparse.csgraph import connected_components
from scipy.stats import multivariate_normal

from sslviz import harmonic
from sslviz.lessons.methods.energy import averaging, energy, gaussian_graph, mincut
from sslviz.lessons.methods.labels import one_hot
from sslviz.lessons.methods.scales import alignment, ascend, evaluate, evidence
from sslviz.lessons.methods.spectrum import diffusion_kernel, spectrum, walk_kernel
from sslviz.lessons.methods.walks import circuit, walk

seeds = st.integers(0, 10_000)


def small_graph(seed, size=10, k=4, classes=2):
    points = np.random.default_rng(seed).random((size, 2))
    return gaussian_graph(points, k, 0.6), np.r_[:classes, [-1] * (size - classes)]


def test_an_edge_joins_near_neighbours_and_weighs_by_its_length():
    W = gaussian_graph(np.array([[0.0, 0], [1, 0], [3, 0]]), k=1, sigma=2).toarray()
    near, far = np.exp(-1 / 4), np.exp(-1)
    np.testing.assert_allclose(W, [[0, near, 0], [near, 0, far], [0, far, 0]], rtol=1e-6)


@given(seeds)
def test_the_energy_is_the_printed_formula(seed):
    W, _ = small_graph(seed)
    f = np.random.default_rng(seed).random(10)
    printed = (W.toarray() * np.subtract.outer(f, f) ** 2).sum() / 2
    assert energy(W, np.column_stack([f, 1 - f])) == pytest.approx(printed)


@given(seeds, st.sampled_from([2, 3]))
def test_mincut_is_the_cheapest_labeling_and_the_harmonic_function_is_cheaper(seed, classes):
    W, y = small_graph(seed, size=8, classes=classes)
    every = np.array(
        [(*y[:classes], *rest) for rest in product(range(classes), repeat=8 - classes)]
    )
    least = ((every[:, :, None] != every[:, None]) * W.toarray()).sum(axis=(1, 2)).min() / 2
    cut = mincut(W, y)
    assert list(cut[:classes]) == list(y[:classes])
    assert least - 1e-6 <= energy(W, one_hot(cut)) <= least * (2 - 2 / classes) + 1e-6
    assert energy(W, harmonic(W, y)) < least


def test_averaging_ends_at_the_harmonic_function():
    W, y = small_graph(0, classes=3)
    np.testing.assert_allclose(next(islice(averaging(W, y), 500, None)), harmonic(W, y), atol=1e-9)


@given(seeds, st.integers(1, 5))
def test_the_voltages_are_the_harmonic_function(seed, k):
    W, y = small_graph(seed, size=14, k=k, classes=3)
    voltages, wires, currents = circuit(W, y, live=1)
    np.testing.assert_allclose(voltages, harmonic(W, y)[:, 1], atol=1e-8)

    leaving, arriving = (np.bincount(ends, currents, 14) for ends in wires.T)
    np.testing.assert_allclose(leaving[y < 0], arriving[y < 0], atol=1e-8)
    assert np.all(np.diff(voltages[wires[currents > 1e-8]]) < 0)


@pytest.mark.parametrize("seed", range(3))
def test_the_walkers_stop_as_often_as_the_harmonic_function_says(seed):
    W, y = small_graph(seed, k=5, classes=3)
    *_, ends = walk(W, y, np.repeat(np.arange(10), 4000), np.random.default_rng(seed))
    frequencies = one_hot(y[ends]).reshape(10, 4000, 3).mean(axis=1)
    np.testing.assert_allclose(frequencies, harmonic(W, y), atol=4 * 0.5 / np.sqrt(4000))


@given(seeds, st.integers(1, 4))
def test_the_modes_make_the_laplacian_and_a_frequency_is_an_energy(seed, k):
    W, _ = small_graph(seed, k=k)
    frequencies, modes = spectrum(W)
    L = np.diag(W.sum(axis=1)) - W.toarray()
    np.testing.assert_allclose(modes * frequencies @ modes.T, L, atol=1e-9)
    np.testing.assert_allclose(modes.T @ modes, np.eye(10), atol=1e-9)
    energies = [energy(W, np.column_stack([mode, -mode])) for mode in modes.T]
    np.testing.assert_allclose(frequencies, energies, atol=1e-9)
    assert np.count_nonzero(frequencies < 1e-9) == connected_components(W)[0]


@given(seeds, st.integers(1, 9))
def test_the_kernels_are_a_matrix_exponential_and_a_matrix_power(seed, time):
    W, _ = small_graph(seed)
    dense, degrees = W.toarray(), W.sum(axis=1)
    heat = expm(time * (dense - np.diag(degrees)))
    np.testing.assert_allclose(diffusion_kernel(spectrum(W), 3, time), heat[3], atol=1e-9)
    steps = np.linalg.matrix_power(dense / degrees[:, None], time)
    np.testing.assert_allclose(walk_kernel(W, 3, time), steps[3], atol=1e-9)


def test_evidence_is_a_gaussian_density_and_alignment_a_cosine():
    root, Y = np.hsplit(np.random.default_rng(0).normal(size=(4, 8)), [6])
    K = root @ root.T
    assert evidence(K, Y)[0] == pytest.approx(multivariate_normal(cov=K).logpdf(Y.T).sum() / 8)
    assert alignment(3 * Y @ Y.T, Y)[0] == pytest.approx(1)
    assert alignment(np.eye(2), np.array([[1.0], [-1]]))[0] == pytest.approx(np.sqrt(0.5))


@pytest.mark.parametrize("criterion", [evidence, alignment])
def test_a_criterion_has_the_gradient_of_finite_differences_and_rises(criterion):
    X, y = np.random.default_rng(0).random((20, 3)), np.r_[0, 0, 1, 1, 2, [-1] * 15]
    scales = np.array([0.3, 0.5, 0.4])
    slopes = [
        (evaluate(criterion, X, y, scales * by)[0] - evaluate(criterion, X, y, scales / by)[0])
        / 2e-5
        for by in np.exp(1e-5 * np.eye(3))
    ]
    np.testing.assert_allclose(evaluate(criterion, X, y, scales)[1], slopes, rtol=1e-4)
    values = [value for _, value in ascend(criterion, X, y, scales, 5)]
    assert len(values) > 1
    assert all(later > earlier for earlier, later in pairwise(values))
