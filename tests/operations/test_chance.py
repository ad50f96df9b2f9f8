"""The model of a curve's chance, against published values and GMP-ECM's own model."""

import gmpy2
import numpy as np
import pytest

from limbench.harness.operations.ecm import chance, suyama


def test_dickman_s_function():
    known = {0.5: 1, 2: 0.306853, 3: 4.86084e-2, 5: 3.54725e-4, 10: 2.77017e-11, 20: 2.46178e-29}
    assert chance.rho(list(known)) == pytest.approx(list(known.values()), rel=2e-3, abs=0)


@pytest.mark.parametrize(
    ("digits", "b1", "b2", "curves"),
    [
        (35, 50_000, 5_000_000, 95_330),
        (35, 250_000, 25_000_000, 7965),
        (45, 250_000, 25_000_000, 2_088_438),
        (40, 3_000_000, 100_000_000, 6556),
    ],
)
def test_the_expected_curves_are_those_of_gmp_ecm(digits, b1, b2, curves):
    """As `ecm -v -param 0 -power 1 B1 B2` prints them."""
    ours = 1 / chance.of_digits(digits, b1, b2, gain=chance.SUYAMA)
    assert ours == pytest.approx(curves, rel=0.02)


def test_it_is_a_chance_at_the_edges_too():
    assert chance.of_prime(10, 1000) == 1
    assert chance.of_prime(4000, 2, 100) == 0
    assert chance.of_digits(20, 1000, 500) == chance.of_digits(20, 1000)
    assert chance.of_digits(20, 1000) < chance.of_digits(20, 1000, 10**14) < 1


def test_our_orders_have_the_factors_of_2_that_the_model_assumes():
    twos, p = [], 3000
    for _ in range(300):
        p = int(gmpy2.next_prime(p))
        xs = np.arange(p)
        symbols = np.full(p, -1)
        symbols[xs * xs % p], symbols[0] = 1, 0
        for curve in suyama.seeded(p, 1, range(20)):
            if isinstance(curve, suyama.Curve):
                d, _, _, a = curve.row
                # Its Montgomery form is 4 y^2 = (a - d)(x^3 + x) + 2 (a + d) x^2.
                cubic = ((a - d) * (xs**3 + xs) + 2 * (a + d) * xs * xs) % p
                twos.append(gmpy2.bit_scan1(p + 1 + int(symbols[cubic].sum())))
    assert np.mean(twos) == pytest.approx(11 / 3, abs=0.15)
