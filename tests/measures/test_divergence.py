from math import inf, log2

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.shannon import jensen_shannon_terms, kullback_leibler_terms


def test_kullback_leibler_has_its_closed_form():
    np.testing.assert_allclose(kullback_leibler_terms([1, 1], [1, 3]), [0.5, 0.5 * log2(2 / 3)])
    assert kullback_leibler_terms([1, 0], [1, 1]).sum() == pytest.approx(1)
    assert kullback_leibler_terms([1, 1], [1, 0]).sum() == inf


def test_smoothing_mixes_in_the_mean():
    # The two become (3/4, 1/4) and (1/4, 3/4).
    assert kullback_leibler_terms([1, 0], [0, 1], 0.5).sum() == pytest.approx(0.5 * log2(3))


def test_jensen_shannon_runs_from_zero_to_one_bit():
    assert jensen_shannon_terms([1, 2, 0], [2, 4, 0]).sum() == pytest.approx(0)
    np.testing.assert_allclose(jensen_shannon_terms([3, 0], [0, 5]), [0.5, 0.5])


def test_jensen_shannon_agrees_with_scipy():
    p, q = np.random.default_rng(0).poisson(1, (2, 200))
    assert jensen_shannon_terms(p, q).sum() == pytest.approx(jensenshannon(p, q, base=2) ** 2)


@pytest.mark.parametrize("arguments", [([1, 1], [1]), ([1, 1], [0, 0]), ([1, 1], [1, 1], 2)])
def test_bad_input_is_refused(arguments):
    with pytest.raises(InputError):
        kullback_leibler_terms(*arguments)
