"""The Gaussian kernel density of one variable: a kernel on every sample, averaged."""

from collections.abc import Sequence

import numpy as np

from labkit.arrays import Floats, Ints
from labkit.models.shortcuts.blocks import blocks
from labkit.models.shortcuts.density_tables import interpolated

NORMAL_MAD = 0.6745  # the median absolute deviation of a standard normal distribution
MANY_POINTS = 1000  # with fewer than this, a table of a density costs more than it saves


def bandwidths(X: Floats, least_spread: float = 0) -> Floats:
    """Silverman's rule for each column, σ (4 / 3n)^(1/5), with a σ that ignores outliers."""
    spread = np.median(abs(X - np.median(X, axis=0)), axis=0) / NORMAL_MAD
    ranges = np.ptp(X, axis=0)
    spread = np.where(spread > 1e-12 * ranges, spread, ranges)  # zero, but for rounding
    return np.maximum(spread, least_spread) * (4 / (3 * len(X))) ** 0.2


def _log_mean_kernel(points: Floats, centres: Floats, shares: Floats) -> Floats:
    """log Σ share × exp(-(point - centre)²), with the nearest kernel taken out as a factor."""
    # NumPy is slow over short runs, so the longer side is the one that lies together in memory.
    squares = np.subtract(
        points, centres[:, None], order="C" if len(points) > len(centres) else "F"
    )
    squares *= squares
    nearest = squares.min(axis=0)
    exponents = np.subtract(nearest, squares, out=squares)
    np.maximum(exponents, -100, out=exponents)  # as good as 0, and exp is slow to underflow
    return np.log(shares @ np.exp(exponents, out=exponents)) - nearest


class KernelDensity:
    """A density that answers in logs, so that it never underflows, however far the point."""

    def __init__(self, samples: Floats, bandwidth: float) -> None:
        # Equal samples share one kernel: 500 whole numbers from 0 to 15 need only 16.
        self.values, self.counts = np.unique(samples, return_counts=True)
        self.bandwidth = bandwidth
        self._origin = self.values[len(self.values) // 2]  # to measure from, keeping the digits
        self._shares = self.counts / len(samples)
        self._log_peak = -np.log(bandwidth * np.sqrt(2 * np.pi))

    def log_at(self, x: Floats) -> Floats:
        """The log of the density at each of the points x."""
        points, centres = (
            (each - self._origin) / (self.bandwidth * 2**0.5) for each in (x, self.values)
        )
        logs = np.empty(len(x))
        for block in blocks(len(x), len(centres)):
            logs[block] = _log_mean_kernel(points[block], centres, self._shares)
        return logs + self._log_peak

    def tabled_log_at(self, x: Floats, step: float = 1 / 4) -> Floats:
        """Nearly `log_at`, from a table whose entries stand `step` bandwidths apart."""
        return interpolated(self.log_at, x, self._origin, step * self.bandwidth)

    def table_error(self, logs: Floats, step: float) -> Floats:
        """How far these answers of `tabled_log_at` can be out, at most."""
        # In bandwidths, the log's curvature is at most 1 + twice its depth below a kernel's peak.
        return step**2 / 4 * (1 + 2 * (self._log_peak - logs))

    def mode(self) -> float:
        """The most frequent value (the least of them); where none repeats, the density's peak."""
        if self.counts.max() > 1:
            return float(self.values[self.counts.argmax()])
        halves = np.unique(np.rint(2 * (self.values - self._origin) / self.bandwidth))
        near_samples = self._origin + halves * self.bandwidth / 2
        best = near_samples[self.log_at(near_samples).argmax()]
        around = best + self.bandwidth * np.linspace(-1, 1, 101)
        return float(around[self.log_at(around).argmax()])


def highest(densities: Sequence[KernelDensity], weights: Floats, x: Floats) -> Ints:
    """At each of the points x, the index of the density that is highest once weighted."""
    points, place = np.unique(x, return_inverse=True)
    log_weights = np.log(weights)[:, None]
    winners, in_doubt = np.empty(len(points), np.intp), np.ones(len(points), bool)
    if len(points) > MANY_POINTS:
        # Tables settle all but the close calls, so the answer is still the exact one.
        step = len(points) ** (-1 / 3)  # more points repay a finer table
        logs = np.array([density.tabled_log_at(points, step) for density in densities])
        errors = np.array([each.table_error(row, step) for each, row in zip(densities, logs)])
        scores = logs + log_weights
        winners = scores.argmax(axis=0)
        in_doubt = (scores + errors >= (scores - errors).max(axis=0)).sum(axis=0) > 1
    logs = np.array([density.log_at(points[in_doubt]) for density in densities])
    winners[in_doubt] = (logs + log_weights).argmax(axis=0)
    return winners[place]
