"""Thousands of different chains for the price of two.

A chain of products is multiplicative in its operands, and a chain of sums is additive. So if the
items' operands are a geometric or an arithmetic progression modulo p, their results are one too.
"""

import operator
import random
from collections.abc import Iterator
from itertools import accumulate, repeat
from typing import Any

import gmpy2

from limbench.harness.abi import Items
from limbench.harness.operations.cases import Row, pack
from limbench.harness.operations.problems import Problem

LAWS = {"add": operator.add, "sub": operator.add, "mul": operator.mul, "sqr": operator.mul}


def operands(problem: Problem, count: int) -> Items:
    """As with random numbers of the modulus's length, some are not below it."""
    p, bits = problem.params.p, problem.params.bits
    rows = [
        tuple(value + p if i % 2 and not (value + p) >> bits else value for value in row)
        for i, row in enumerate(_progression(problem, *_first_and_step(problem), count))
    ]
    return pack(rows, list(problem.columns.values()))


def results(problem: Problem, count: int, steps: int) -> Items:
    first, step = (problem.answer(row, steps) for row in _first_and_step(problem))
    assert first and step  # these operations refuse nothing
    return pack(list(_progression(problem, first, step, count)), problem.output_words)


def _first_and_step(problem: Problem) -> tuple[Row, Row]:
    """Units, whose powers never come to 0."""
    p = problem.params.p
    drawn = map(random.Random(p).randrange, repeat(p))
    units = (value for value in drawn if gmpy2.gcd(value, p) == 1)
    first, step = (tuple(next(units) for _ in problem.columns) for _ in range(2))
    return first, step


def _progression(problem: Problem, first: Row, step: Row, count: int) -> Iterator[Row]:
    law, p = LAWS[problem.op.name], gmpy2.mpz(problem.params.p)

    def onward(value: Any, by: Any) -> Any:
        return law(value, by) % p

    columns = (
        map(int, accumulate(repeat(gmpy2.mpz(by), count - 1), onward, initial=start))
        for start, by in zip(first, step, strict=True)
    )
    return zip(*columns, strict=True)
