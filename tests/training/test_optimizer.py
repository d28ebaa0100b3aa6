import pickle

import numpy
import pytest

from spacy_dygie.training.optimizer import Schedule, build_optimizer


def test_the_rate_rises_then_falls_and_never_stalls():
    schedule = Schedule(peak=8, warmup=0.2, total_steps=10)
    rates = [schedule(step) for step in (1, 2, 3, 10, 99)]
    assert rates == pytest.approx([4, 8, 8 * 8 / 9, 8 / 9, 8 / 9])


def test_the_default_encoder_rate_suits_its_width():
    schedule = Schedule(peak=None, warmup=0, total_steps=10)
    assert [schedule(1, width) for width in (384, 768)] == pytest.approx([2e-4, 5e-5])


def test_other_components_get_the_two_rates_too():
    optimizer = pickle.loads(pickle.dumps(build_optimizer(10, 1e-4, 0, 1e-2, 0)))
    for name, rate in [("encoder.layer.0.weight", 1e-4), ("W", 1e-2)]:
        weights, _ = optimizer((1, name), numpy.zeros(1, "f"), numpy.ones(1, "f"))
        assert -weights[0] == pytest.approx(rate, rel=0.01)


def test_a_run_of_unknown_length_warms_up_and_holds():
    heads = build_optimizer(0, head_rate=8, head_warmup=0.02).heads
    assert [heads(step) for step in (5, 10, 9999)] == [4, 8, 8]


def test_a_loaded_pipeline_makes_its_own_optimizer(ace):
    optimizer = ace.create_optimizer()
    assert optimizer.encoder(9999, 384) == pytest.approx(2e-4)
    assert optimizer.heads(9999) == 1e-3
