"""The cheapest compact set of cells on a map that holds enough of every species."""

import math
from dataclasses import dataclass
from operator import add, sub
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sa_course import validation as valid
from sa_course.aliases import Array, Seed
from sa_course.annealing import anneal
from sa_course.audit import Proposal
from sa_course.cooling import temperature_for
from sa_course.history import Run
from sa_course.progress import Progress, converting
from sa_course.schedules import exponential_schedule

LARGE = 500  # cells
ROUNDING = 1e-12  # the share of a target that a sum of floats may lose


class Region:
    """A map of each cell's `cost`, and one map of `habitat` and one target for each species.

    `fence` is the price of one side of a cell on the reserve's outline: it buys compactness.

    >>> Region([[1, 5]], habitat=[[[2, 3]]], targets=[2], fence=1).price([[True, True]])
    12.0
    """

    def __init__(
        self, cost: ArrayLike, habitat: ArrayLike, targets: ArrayLike, fence: float = 0
    ) -> None:
        self.cost, self.habitat = _amounts("cost", cost, 2), _amounts("habitat", habitat, 3)
        self.targets, self.fence = (
            _amounts("targets", targets, 1),
            float(_amounts("fence", fence, 0)),
        )
        if self.habitat.shape != (wanted := (len(self.targets), *self.cost.shape)):
            raise ValueError(
                f"habitat has the shape {self.habitat.shape}, not {wanted}. "
                "Give one map, the size of cost, for each target."
            )
        self.amounts = self.habitat.reshape(len(self.targets), -1)  # [species, cell]
        totals = self.amounts.sum(axis=1)  # another sum, or single precision, may round higher
        for species in np.flatnonzero(self.targets > totals * (1 + 1e-6)):
            raise ValueError(f"targets[{species}] is more than the whole map holds. Lower it.")
        self.targets = np.minimum(self.targets, totals)
        cells = np.arange(self.cost.size).reshape(self.cost.shape)
        sides = [np.column_stack([c[:-1].ravel(), c[1:].ravel()]) for c in (cells, cells.T)]
        # Neighbours matter only if the fence has a price.
        self.pairs = np.concatenate(sides) if self.fence else np.empty((0, 2), dtype=int)
        self.alone = self.cost.ravel() + 4 * self.fence  # a cell's price with no neighbours

    def price(self, chosen: ArrayLike) -> float:
        """The cost of the chosen cells, and of the fence round them."""
        x = np.ravel(chosen).astype(bool)
        return float(self.alone[x].sum() - 2 * self.fence * x[self.pairs].all(axis=1).sum())

    def missing(self, chosen: ArrayLike) -> Array:
        """How far each species falls short of its target, by more than rounding."""
        lack = self.targets - self.amounts @ np.ravel(chosen)
        return np.where(lack > ROUNDING * self.targets, lack, 0)


def _amounts(name: str, values: ArrayLike, ndim: int) -> Array:
    array = valid.numbers(name, values)
    if array.ndim != ndim or not array.size:
        raise ValueError(f"{name} must have {ndim} dimensions, but has the shape {array.shape}.")
    if not (np.isfinite(array) & (array >= 0)).all():
        raise ValueError(f"{name} must be finite, and zero or more, with no NaN.")
    return array


def simulated_region(share: float = 0.4, fence: float = 2, rng: Seed = 1) -> Region:
    """Simulate 20 by 20 cells and five species, each with this share of its nests as its target."""
    rng, (y, x) = valid.generator(rng), np.indices((20, 20))

    def hills(count: int, width: float) -> Array:
        tops = rng.uniform(0, 19, (count, 2))
        return np.sum([np.exp(-((x - a) ** 2 + (y - b) ** 2) / 2 / width**2) for a, b in tops], 0)

    cost = np.round(2 + 4 * hills(3, 4) + 6 * rng.random(x.shape))
    nests = np.array([rng.poisson(10 * hills(2, 3)) for _ in range(5)])
    return Region(cost, nests, np.ceil(share * nests.sum(axis=(1, 2))), fence)


def best_buys(region: Region, start: ArrayLike = False) -> Array:
    """Add the cells that fill most of the open targets for their cost, then drop the needless."""
    chosen = np.full(region.cost.shape, start, dtype=bool).ravel()
    while (missing := region.missing(chosen)).any():
        short = missing > 0
        gained = np.minimum(region.amounts[short].T, missing[short])
        filled = (gained / region.targets[short]).sum(axis=1)
        useful = np.flatnonzero(filled * ~chosen)
        chosen[useful[np.argmin(region.cost.flat[useful] / filled[useful])]] = True
    spare = region.amounts @ chosen - (1 - ROUNDING) * region.targets
    needless = np.flatnonzero(chosen & (region.amounts.T <= spare).all(axis=1))
    for i in sorted(needless, key=lambda i: -region.cost.flat[i]):
        fewer = chosen & (np.arange(len(chosen)) != i)
        if not region.missing(fewer).any() and region.price(fewer) < region.price(chosen):
            chosen = fewer
    return chosen.reshape(region.cost.shape)


class Plan(NamedTuple):
    """A state: one byte for each cell, 1 if protected, and the totals that a move updates."""

    cells: bytes
    deficits: list[float]  #: each target minus what is protected
    price: float
    fine: float


class ReserveSearch:
    """The start, energy and move for `anneal`. The energy is the price, plus a fine."""

    def __init__(self, region: Region, start: ArrayLike = False) -> None:
        self.region = region
        self.rates = [self._rate(*s) for s in zip(region.amounts, region.targets, strict=True)]
        self.start = self.plan(best_buys(region, start).tobytes())
        # Plain lists are several times quicker than arrays, one entry at a time.
        self._alone, self._amounts = region.alone.tolist(), region.amounts.T.tolist()
        self._pairs = region.pairs.tolist()
        self._neighbours: list[list[int]] = [[] for _ in self._alone]
        for a, b in self._pairs:
            self._neighbours[a].append(b)
            self._neighbours[b].append(a)

    def _rate(self, amounts: Array, target: float) -> float:
        """The fine for one missing unit: the most that one would cost, for this species alone."""
        if not target:
            return 0.0
        found = amounts > 0
        rates = (self.region.cost.ravel()[found] + self.region.fence) / amounts[found]
        order = np.argsort(rates)
        return float(
            rates[order].take(amounts[found][order].cumsum().searchsorted(target), mode="clip")
        )

    def plan(self, cells: bytes) -> Plan:
        """Work a state out from scratch."""
        chosen, region = np.frombuffer(cells, dtype=bool), self.region
        deficits = (region.targets - region.amounts @ chosen).tolist()
        fine = float(np.dot(self.rates, region.missing(chosen)))
        return Plan(cells, deficits, region.price(chosen), fine)

    def energy(self, state: Plan) -> float:
        """The price plus the fine."""
        plan = self.plan(state.cells)
        return plan.price + plan.fine

    def move(self, state: Plan, rng: np.random.Generator) -> Proposal:
        """Drop a cell, add one, or (most often) do both."""
        cells, deficits, price = bytearray(state.cells), state.deficits, state.price
        u = rng.random()
        for protected in (1, 0) if u < 0.7 else (1,) if u < 0.85 else (0,):
            i = self._pick(cells, protected, rng)
            shared = sum([cells[j] for j in self._neighbours[i]])
            worth = self._alone[i] - 2 * self.region.fence * shared
            price += -worth if cells[i] else worth
            deficits = list(map(add if cells[i] else sub, deficits, self._amounts[i]))
            cells[i] ^= 1
        fine = math.fsum([self.rates[s] * lack for s, lack in enumerate(deficits) if lack > 0])
        new = Plan(bytes(cells), deficits, price, fine)
        return Proposal(new, (price - state.price) + (fine - state.fine))

    def _pick(self, cells: bytearray, protected: int, rng: np.random.Generator) -> int:
        """Draw a cell of this kind, beside the fence if ten tries find it. Else draw any cell."""
        for _ in range(10):
            if self._pairs:
                a, b = self._pairs[int(rng.random() * len(self._pairs))]
                if cells[a] != cells[b]:
                    return a if cells[a] == protected else b
            elif cells[a := int(rng.random() * len(cells))] == protected:
                return a
        return int(rng.random() * len(cells))


@dataclass(frozen=True, eq=False, repr=False)
class Reserve:
    """A map of the chosen cells, which meet every target, and their price."""

    chosen: Array
    price: float
    run: Run  #: its `best` has the lowest energy, and may miss a target

    def __repr__(self) -> str:
        note = " (interrupted)" if self.run.stop_reason == "interrupted" else ""
        return (
            f"{self.chosen.sum():,} cells meet every target, at a price of {self.price:,.8g}{note}"
        )


def design_reserve(
    region: Region,
    *,
    proposals: int | None = None,
    temperatures: ArrayLike | None = None,
    rng: Seed = None,
) -> Reserve:
    """Anneal, and return a reserve that meets every target.

    It is the cheapest such plan seen or, if cheaper, the plan of lowest energy with cells added.
    By default there are 80,000 `proposals`, and 50 more a cell; `temperatures` replaces
    them. The start is `best_buys` or, on a large fenced map, the design for a coarser one.
    """
    usual, rng = 80_000 + 50 * region.cost.size, valid.generator(rng)
    steps = usual if proposals is None else valid.count("proposals", proposals)
    large = temperatures is None and region.cost.size > LARGE

    def finished(maps: list[Array], run: Run) -> Reserve:
        chosen = min((best_buys(region, each) for each in maps), key=region.price)
        return Reserve(chosen, region.price(chosen), run)

    def refined(rough: Reserve) -> Reserve:
        rows, columns = np.indices(region.cost.shape) // 2
        return finished([rough.chosen[rows, columns]], rough.run)

    sketch = None
    if large and region.fence:  # a fence creeps cell by cell, so its outline is settled first
        with converting(refined):
            sketch = design_reserve(_coarser(region), proposals=proposals and steps // 3, rng=rng)
        sketch = refined(sketch)
    with Progress(1, lambda: sketch):
        search = ReserveSearch(region, sketch.chosen if sketch else False)
        if large:  # left to itself, anneal could melt a start that it has no time to rebuild
            T = temperature_for([search.move(search.start, rng).delta for _ in range(2000)], 0.03)
            temperatures = T * exponential_schedule(1, 0.1, steps)
    effort: dict[str, Any] = {"steps": steps} if temperatures is None else {}
    best = search.start

    def as_map(plan: Plan) -> Array:
        return np.frombuffer(plan.cells, dtype=bool).reshape(region.cost.shape)

    def watched(state: Plan, rng: np.random.Generator) -> Proposal:
        nonlocal best
        proposal = search.move(state, rng)
        plan = proposal.state
        if not plan.fine and plan.price < best.price:
            best = plan
        return proposal

    def reserve(run: Run) -> Reserve:
        return finished([as_map(best), as_map(run.best)], run)

    with converting(reserve):
        run = anneal(search.start, search.energy, watched, temperatures, **effort, rng=rng)
    return reserve(run)


def _coarser(region: Region) -> Region:
    """Merge the cells two by two."""
    cost, habitat = region.cost, region.habitat
    for axis in (-2, -1):
        firsts = range(0, cost.shape[axis], 2)
        cost, habitat = (np.add.reduceat(x, firsts, axis) for x in (cost, habitat))
    return Region(cost, habitat, region.targets, 2 * region.fence)


def exact_reserve(region: Region, seconds: float = 120) -> Array:
    """Return the map of a reserve that `scipy.optimize.milp` proves to be the cheapest."""
    from scipy import optimize, sparse

    # milp overlooks differences below 1e-6, so count in units that suit the answer. No cell is
    # worth more than a whole known reserve, and no habitat more than its whole target.
    known, targets = region.price(best_buys(region)) or 1.0, region.targets[:, None]
    unit = 2.0 ** math.floor(math.log2(known) - 16)
    prices = np.append(
        region.alone.clip(max=2 * known + 8 * region.fence), [-2 * region.fence] * len(region.pairs)
    )
    shares = np.minimum(region.amounts, targets) / np.where(targets, targets, 1)
    # One unknown for each cell, and one for each pair, which saves two fences if both are chosen.
    cells, savings = sparse.eye(region.cost.size, format="csr"), -sparse.eye(len(region.pairs))
    rows = [[sparse.csr_matrix(1e4 * shares), None]]
    rows += [[cells[end], savings] for end in region.pairs.T]
    least = np.append(1e4 * (targets > 0), np.zeros(region.pairs.size))
    result = optimize.milp(
        prices / unit,
        integrality=1,
        bounds=(0, 1),
        constraints=(sparse.bmat(rows), least, np.inf),
        options={"time_limit": valid.positive("seconds", seconds), "mip_rel_gap": 0},
    )
    if not result.success:
        raise RuntimeError(f"milp has no proof: {result.message} Allow it more seconds, or anneal.")
    # Within its tolerance, milp may leave a target a hair short.
    return best_buys(region, result.x[: region.cost.size].reshape(region.cost.shape) > 0.5)
