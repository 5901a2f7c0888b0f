"""Whether a change between two runs is beyond chance."""

import math
from collections.abc import Mapping

_MOST_TERMS = 400_000


def _halves(count: int) -> list[float]:
    """The chance of each number of heads in so many tosses."""
    all_orders = math.lgamma(count + 1) - count * math.log(2)
    return [math.exp(all_orders - math.lgamma(k + 1) - math.lgamma(count - k + 1)) for k in range(count + 1)]


def p_value(tests: Mapping[int, int]) -> float:
    """The two-sided chance of so large a change, were it a coin's toss for each test which run had its worse side.

    `tests` counts the tests by their net change: the trials that broke, less those that were fixed. With one trial a
    test, this is McNemar's exact test.
    """
    sizes: dict[int, int] = {}
    for change, count in tests.items():
        if change:
            sizes[abs(change)] = sizes.get(abs(change), 0) + count
    net = abs(sum(change * count for change, count in tests.items()))
    total = sum(size * count for size, count in sizes.items())
    chances = {0: 1.0}
    for size, count in sizes.items():
        if len(chances) * count > _MOST_TERMS:
            # With this many tests, the normal curve gives the same figure.
            spread = math.sqrt(2 * sum(size * size * count for size, count in sizes.items()))
            return min(1.0, math.erfc((net - 1) / spread))
        earlier, chances = chances, {}
        for heads, chance in enumerate(_halves(count)):
            for worse, so_far in earlier.items():
                chances[worse + heads * size] = chances.get(worse + heads * size, 0) + chance * so_far
    return min(1.0, math.fsum(chance for worse, chance in chances.items() if abs(2 * worse - total) >= net))
