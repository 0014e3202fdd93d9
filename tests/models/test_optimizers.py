import numpy as np

from sslviz.models.optimizers import SGD, Adam


def test_adam_takes_the_steps_of_its_paper():
    gradients = np.random.default_rng(0).normal(size=(20, 5))
    adam, expected, mean, square = Adam(np.zeros(5)), np.zeros(5), 0, 0
    b1, b2 = Adam.MEAN_DECAY, Adam.SQUARE_DECAY
    for t, gradient in enumerate(gradients, start=1):
        mean = b1 * mean + (1 - b1) * gradient
        square = b2 * square + (1 - b2) * gradient**2
        expected -= 0.1 * (mean / (1 - b1**t)) / np.sqrt(square / (1 - b2**t))
        adam.step(gradient.copy(), 0.1)
    np.testing.assert_allclose(adam.parameters, expected, atol=1e-6)


def test_sgd_steps_against_the_gradient():
    sgd = SGD(np.array([1.0, 1.0]))
    sgd.step(np.array([2.0, -4.0]), 0.25)
    assert sgd.parameters.tolist() == [0.5, 2.0]
