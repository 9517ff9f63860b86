"""`diagnose`: what a run's record says about its settings.

Every test is a share, or a ratio of energy differences, so the unit and the zero of the energy do
not matter. `python -m benchmarks.diagnose` measures the thresholds.
"""

import html
import math
import reprlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sa_course.aliases import Array
from sa_course.history import Run

FEWEST = 100  # proposals: the shares of a shorter run are mostly noise
SMALLER = "Make the move smaller: a shorter step, or a change to one part of the state."


class Finding(NamedTuple):
    """One likely fault: its name, what the run shows, and what to change."""

    cause: str
    evidence: str
    advice: str

    def __repr__(self) -> str:
        return f"{self.cause}: {self.evidence} {self.advice}"


class Findings(list[Finding]):
    """A list of findings that shows well in a notebook."""

    def __init__(self, findings: Iterable[Finding], run: Run) -> None:
        super().__init__(findings)
        self.run = run

    def plot(self) -> None:
        """Draw the run's traces under the names of the findings."""
        from sa_course.plots import panels, traces

        axes = panels(3)
        traces(axes, self.run)
        axes[0].figure.suptitle("; ".join(finding.cause for finding in self) or "no findings")

    def __repr__(self) -> str:
        if self:
            return "\n".join(map(repr, self))
        if self.run.stop_reason == "goal":
            return "No findings: the run reached its goal."
        if len(self.run.energies) < FEWEST:
            return f"No findings, but a run of under {FEWEST} proposals is too short to judge."
        return "No findings. One run cannot prove an optimum: compare several seeds and starts."

    def _repr_html_(self) -> str:
        layout = "<b>{}</b>: {}<br><b>What to change:</b> {}"
        texts = [layout.format(*map(html.escape, finding)) for finding in self] or [repr(self)]
        edge = "#E69F00" if self else "#999999"
        style = f"border-left: 5px solid {edge}; padding: 0.3em 0.8em; margin: 0.4em 0"
        return "".join(f'<div style="{style}">{text}</div>' for text in texts)


def diagnose(run: Run) -> Findings:
    """Return the likely faults of a run of `anneal`, each with its evidence and a remedy.

    The list is empty if the run looks healthy, or if its record cannot tell. A run knows only the
    ground that it covered: to it, a trap that it never left looks like the one true valley.

    >>> from sa_course import anneal
    >>> run = anneal(3, abs, lambda n, rng: n, [1] * 500, rng=0)
    >>> [finding.cause for finding in diagnose(run)]
    ['move changes nothing']
    """
    if not isinstance(run, Run):
        raise TypeError(
            f"diagnose needs the Run that anneal returns, not {reprlib.repr(run)}. From "
            "anneal_many, pick one, such as .runs[0]. Recuit and the solvers keep no record of "
            "rejected proposals: run the problem through anneal."
        )
    findings = list(_not_numbers(run))
    if run.stop_reason != "goal" and len(run.energies) >= FEWEST:
        with np.errstate(all="ignore"):  # a run may hold infinite rises, and temperatures of 0
            findings += _settings(_Record(run))
    return Findings(findings, run)


class _Record:
    """A run without its rounding noise, and the measures that several tests share."""

    def __init__(self, run: Run) -> None:
        self.run, self.T, self.accepted = run, run.temperatures, run.accepted
        self.tenth = max(len(run.energies) // 10, 20)
        self.first, self.last = slice(self.tenth), slice(-self.tenth, None)
        lowest = min(run.start_energy, run.energies.min())
        self.heights = run.energies - lowest
        noise = 4 * np.spacing(np.abs(run.energies))
        self.deltas = np.where(np.abs(run.deltas) <= noise, 0, run.deltas)
        self.uphill = (self.deltas > 0) & (self.deltas < np.inf)
        self.climbs = np.where(self.uphill & self.accepted, self.deltas, 0)
        self.hot_height = _quantile(self.heights[self.first], 0.5)
        self.descent = max(run.start_energy - lowest, self.hot_height)
        self.acceptance = _share(self.accepted[self.deltas != 0])
        self.last_passed = _share(self.accepted[self.last][self.uphill[self.last]])
        early = self.rises(slice(3 * self.tenth))
        self.typical_rise = _quantile(early, 0.5)
        self.gentle_rise = _quantile(self.rises(slice(-3 * self.tenth, None)), 0.1)
        self.hot_chance = _share(np.exp(-early / self.T.max()))

    def rises(self, part: slice) -> Array:
        """The finite rises proposed in a part of the run, accepted or not."""
        return self.deltas[part][self.uphill[part]]


def _share(cases: Array) -> float:
    return float(cases.mean()) if len(cases) else math.nan  # NaN fails every test, as it should


def _quantile(values: Array, q: float) -> float:
    return float(np.quantile(values, q)) if len(values) else math.nan


def _round(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def _settings(r: _Record) -> list[Finding]:
    """One fault brings on the symptoms of others, so the first that explains the run wins."""
    if r.run.measured:  # its temperatures are not the user's to change
        return [*_no_change(r)] or [*_forbidden(r)] or [*_improving(r)]
    if r.run.stop_reason == "finished" and (half_frozen := [*_small_terms(r)]):
        return half_frozen
    stuck = [*_no_change(r)] or [*_too_cold(r), *([*_forbidden(r)] or _too_large(r))]
    if stuck or r.run.stop_reason != "finished":  # a run that was cut short had no time to freeze
        return stuck or [*_improving(r)]
    if hurried := [*_too_fast(r)]:
        return [*hurried, *_improving(r)]
    return [*_too_small(r), *([*_never_froze(r)] or _improving(r))]


def _not_numbers(run: Run) -> Iterator[Finding]:
    broken = np.flatnonzero(~(run.deltas > -np.inf))
    if len(broken):
        yield Finding(
            "NaN energies",
            f"The energy was NaN or -inf for {len(broken):,} of {len(run.deltas):,} proposals"
            f"{' on record' * (run.stride > 1)}, first at number {broken[0] * run.stride + 1:,}.",
            "Look for 0/0, or the logarithm or root of a number that is not positive. If such "
            "states are meant to be forbidden, return math.inf for them.",
        )


def _no_change(r: _Record) -> Iterator[Finding]:
    idle = r.deltas == 0
    if min(_share(idle), _share(idle[r.first])) > 0.9:
        yield Finding(
            "move changes nothing",
            f"{_share(idle):.0%} of the proposals left the energy as it was.",
            "Print a state before and after one move. If they are alike, mend the move: is a step "
            "rounded away in an array of integers? If not, the energy is flat: make it say how "
            "wrong a state is.",
        )


def _too_cold(r: _Record) -> Iterator[Finding]:
    hottest, chance, typical = r.T.max(), r.hot_chance, r.typical_rise
    highest = (r.heights - np.minimum.accumulate(r.heights)).max()
    greedy = chance < 0.02 and r.climbs.sum() <= 0.1 * r.descent
    # In one or two variables many rises are tiny and pass, though they lead nowhere.
    if greedy or chance < 0.1 and highest < 0.2 * typical and hottest < r.gentle_rise:
        yield Finding(
            "started too cold",
            f"At T = {_round(hottest)}, only {chance:.1%} of the early uphill proposals would pass: "
            f"a typical one rises by {_round(typical)}.",
            f"Start near T = {_round(typical)}, unless the landscape has one valley only.",
        )


def _forbidden(r: _Record) -> Iterator[Finding]:
    if (forbidden := _share(r.deltas[r.first] == np.inf)) > 0.95:
        evidence = f"{forbidden:.0%} of the early proposals had an infinite energy."
        yield Finding("steps too large", evidence, f"{SMALLER} Or design one that stays feasible.")


def _too_large(r: _Record) -> Iterator[Finding]:
    # One huge step leaves even a very bad start behind, so measure from where it lands.
    descent = max(r.heights[r.accepted.argmax()], r.hot_height)
    # With only a few states every move is large, but then the run finds its best again and again.
    visits = np.count_nonzero(np.diff(r.heights == 0, prepend=False) & (r.heights == 0))
    if r.acceptance < 0.1 and visits < 8 and r.gentle_rise > max(0.4 * descent, r.T.max()):
        yield Finding(
            "steps too large",
            f"Only {r.acceptance:.1%} of the changes were accepted. Late in the run, nine rises in "
            f"ten exceeded {_round(r.gentle_rise)}, though its descent was only {_round(descent)}.",
            f"{SMALLER} (A cold start at the bottom of a valley looks the same.)",
        )


def _too_fast(r: _Record) -> Iterator[Finding]:
    climbed = np.cumsum(r.climbs)
    middle = np.searchsorted(climbed, climbed[-1] / 2)  # a moment at which the walk was warm
    warm = r.T[middle]
    cooling = np.count_nonzero((r.T <= warm) & (r.T > warm / 3))
    advice = "Cool more slowly: make more proposals, or spend fewer where nothing moves any more."
    if r.T[-1] >= warm / 3:
        return
    # A slow descent climbs back many times what it loses. A quench goes straight down.
    top = r.heights[middle]
    below = slice(np.flatnonzero(r.heights >= top / 2)[-1], None)
    regained, drops = r.climbs[below].sum(), np.count_nonzero(r.deltas[below] < 0)
    one_way = drops >= 20 and np.count_nonzero(r.climbs[below]) < drops / 2
    if cooling < 45:
        evidence = f"T fell from {_round(warm)} to a third of that in {cooling} proposals."
        yield Finding("cooled too fast", evidence, advice)
    elif one_way and regained < 0.2 * (top / 2 - r.heights[-1]):
        evidence = (
            f"Over its last {_round(top / 2)} of descent, the run climbed only {_round(regained)} in all, "
            "so it slid into the nearest valley."
        )
        yield Finding("cooled too fast", evidence, advice)


def _too_small(r: _Record) -> Iterator[Finding]:
    # n random steps of size s get about s√n away. A walk that meets its valley's walls gets less far.
    steps = r.deltas[r.accepted]
    reach = 1 / np.linalg.norm(steps / np.ptp(r.heights)) if len(steps) else 0
    wandering = r.acceptance > 0.7 and reach > 0.6 and (r.acceptance > 0.85 or r.last_passed > 0.1)
    creeping = _share(r.deltas[r.last] < 0) > 0.35 and reach > 3 and any(_improving(r))
    if wandering or creeping:
        yield Finding(
            "steps too small",
            f"{r.acceptance:.0%} of the changes were accepted, yet the energy only drifted, by "
            f"about {_round(_quantile(np.abs(steps), 0.5))} a step.",
            "Try steps ten times as large.",
        )


def _never_froze(r: _Record) -> Iterator[Finding]:
    end = r.heights[r.last]
    unrest = _quantile(end, 0.5) - end.min()
    if r.last_passed > 0.02 and unrest > r.hot_height * (0.005 if r.last_passed > 0.4 else 0.05):
        yield Finding(
            "never froze",
            f"Near the end, {r.last_passed:.0%} of the uphill proposals still passed, and the "
            f"energy still ranged over {_round(np.ptp(end))}.",
            f"End colder than T = {_round(r.T[-1])}: try a hundredth of that.",
        )


def _small_terms(r: _Record) -> Iterator[Finding]:
    real = r.uphill[r.last] & (r.deltas[r.last] > 1e-13 * np.abs(r.run.energies[r.last]))
    rises, passed = r.deltas[r.last][real], r.accepted[r.last][real]
    for edge in r.T[-1] * 2.0 ** np.arange(1, 5):  # is there a gap between two scales of rises?
        small, large = rises <= edge, rises > 10 * edge
        apart = large.any() and np.count_nonzero(~small & ~large) <= small.sum() / 20
        if apart and passed[small].sum() >= 5 and _share(passed[small]) > 0.15:
            typical = _quantile(rises[small], 0.5)
            yield Finding(
                "small terms never froze",
                f"Near the end, rises of about {_round(_quantile(rises[large], 0.5))} were refused, "
                f"but {_share(passed[small]):.0%} of those of about {_round(typical)} still passed.",
                f"End near T = {_round(typical / 30)}, or leave the temperatures to anneal.",
            )
            return


def _improving(r: _Record) -> Iterator[Finding]:
    n = min(2 * r.tenth, len(r.heights) // 3)
    records = np.minimum.accumulate(r.heights)[-n - 1 :]
    gain, times = records[0] - records[-1], np.count_nonzero(np.diff(records))
    if r.run.stop_reason == "limit":
        evidence = (
            f"Slower cooling still paid when anneal stopped, at {r.run.proposals:,} proposals."
        )
        yield Finding("still improving", evidence, "Give it several times as many steps.")
    elif gain > 0.02 * r.descent and times >= min(3, n / 40):
        yield Finding(
            "still improving",
            f"The best energy fell {times:,} times in the last {n * r.run.stride:,} proposals, "
            f"by {_round(gain)} in all.",
            "Make the run several times as long.",
        )
