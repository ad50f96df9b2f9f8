"""Whether a spreadsheet has rounded a column: it keeps 15 digits, and writes zeros for the rest.

One random number in 10^k has k zeros there by chance, so a long column is bound to have some.
The test is a cumulative sum (CUSUM) of the log odds of "half of these cells are rounded" against
chance. It takes one pass and constant memory, and finds a rounded stretch among exact numbers.
"""

import math

from limbench.harness.inputs.numbers import KEEP_AS_TEXT

ROUNDED = (
    "zeros follow its first 15 digits, so a spreadsheet has rounded it. Start from the exact "
    f"numbers, and {KEEP_AS_TEXT}. If it is exact, put ' before it"
)

KEPT_DIGITS = 15
ROUND_NUMBER_DIGITS = 11
"""A number with so few before its zeros, as 10^30, is taken to be meant."""
_HALF = math.log10(2)


class Column:
    def __init__(self) -> None:
        self._exact = 0
        self._odds = self._greatest_odds = 0.0
        self._start = self.first_rounded = 0
        """The place at which the most suspect stretch begins."""

    def add(self, cell: str, place: int) -> bool:
        """True if the cell may have been rounded. One that is marked as text says nothing."""
        if len(cell) <= KEPT_DIGITS or cell[1] == "x":
            return False
        if not cell.isdigit():
            cell = "".join(cell.split()).lstrip("+-\u2212")
        digits = cell.lstrip("0")
        if len(digits) <= KEPT_DIGITS or not digits.isdigit():
            return False
        significant = len(digits.rstrip("0"))
        if significant > KEPT_DIGITS:
            self.add_exact(1)
        elif significant > ROUND_NUMBER_DIGITS:
            self._start = self._start if self._odds else place
            self._odds += len(digits) - KEPT_DIGITS - _HALF
            if self._odds > self._greatest_odds:
                self._greatest_odds, self.first_rounded = self._odds, self._start
            return True
        return False

    def add_exact(self, count: int) -> None:
        """So many cells with more significant digits than a spreadsheet keeps."""
        self._exact += count
        self._odds = max(0.0, self._odds - count * _HALF)

    @property
    def is_rounded(self) -> bool:
        """Chance reaches odds of x to 1 in at most n / x columns of n cells. So an exact column
        is refused less than once in 1000 n."""
        return self._greatest_odds > 3 + 2 * math.log10(1 + self._exact)
