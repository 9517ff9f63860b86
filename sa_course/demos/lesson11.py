"""Lesson 11: reserves and modules."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from numpy.typing import ArrayLike

from sa_course import exponential_schedule, plots
from sa_course.aliases import Array
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, Scrubber, slider
from sa_course.demos.recording import Film, film
from sa_course.problems.modules import ModuleSearch, modularity, planted_network
from sa_course.problems.reserve import Region, Reserve, design_reserve, simulated_region

LINKS = ListedColormap(["white", "#E4EFF7", plots.ORANGE, plots.BLUE])


def region_maps(region: Region) -> None:
    """Draw the cost of land, and where each species nests."""
    top, *others = plots.panels(1 + len(region.habitat), height=2.3)
    for ax, values, name, colours in [(top, region.cost, "Cost", "Greys")] + [
        (ax, nests, f"Nests of species {s}", "Greens")
        for s, (ax, nests) in enumerate(zip(others, region.habitat, strict=True))
    ]:
        image = ax.imshow(values, cmap=colours, vmin=0)
        ax.figure.colorbar(image, ax=ax, location="bottom", label=name, aspect=10, shrink=0.8)
        ax.set(xticks=[], yticks=[])


def fence_sides(chosen: Array) -> Array:
    """Return the (x, y) of both ends of each side that lies between a chosen cell and another."""
    framed = np.pad(chosen, 1)
    upright = [[(x, y), (x, y + 1)] for y, x in np.argwhere(np.diff(framed[1:-1], axis=1))]
    level = [[(x, y), (x + 1, y)] for y, x in np.argwhere(np.diff(framed[:, 1:-1], axis=0))]
    return np.reshape(upright + level, (-1, 2, 2))


def reserve_map(ax: Axes, region: Region, chosen: Array, title: str = "") -> None:
    """Draw the chosen cells and their fence, over the cost of land in grey."""
    rows, columns = region.cost.shape
    ax.pcolormesh(region.cost, cmap="Greys", vmin=0, vmax=2.5 * region.cost.max())
    ax.pcolormesh(np.ma.masked_equal(chosen, 0), cmap=ListedColormap([plots.GREEN]), alpha=0.75)
    pen_up = np.pad(fence_sides(chosen) * 1.0, ((0, 0), (0, 1), (0, 0)), constant_values=np.nan)
    ax.plot(*pen_up.reshape(-1, 2).T, color=plots.BLACK, linewidth=1.5, clip_on=False)
    ax.set(xlabel="Column", ylabel="Row", xlim=(0, columns), ylim=(rows, 0), aspect="equal")
    ax.locator_params(integer=True, nbins=4)
    ax.set_title(title)


def _matrix_axes(ax: Axes, links: Array) -> None:
    ax.set(xlabel="Pollinators", ylabel="Plants", xticks=[], yticks=[], aspect="equal")
    gap = len(links) / 100  # or a demo's cells would paint over the frame
    ax.set(xlim=(-gap, links.shape[1] + gap), ylim=(len(links) + gap, -gap))
    ax.spines[:].set_visible(True)


def _blocks(ax: Axes, links: Array, plants: Array, pollinators: Array) -> None:
    # Large modules first, so that a block keeps its place while its label changes.
    rank = -np.bincount(
        plants[plants >= 0], minlength=max(*plants, *pollinators) + 2
    )  # -1 goes last
    rows, columns = (np.lexsort((labels, rank[labels])) for labels in (plants, pollinators))
    kinds = 2 * (links > 0) + np.equal.outer(plants, pollinators) * (pollinators >= 0)
    ax.pcolormesh(kinds[np.ix_(rows, columns)], cmap=LINKS, vmin=0, vmax=3)


def module_map(ax: Axes, links: ArrayLike, plants: Array, pollinators: Array) -> None:
    """Draw a matrix sorted by module: links within modules in blue, and between them in orange."""
    _blocks(ax, np.asarray(links), plants, pollinators)
    _matrix_axes(ax, np.asarray(links))
    ax.set_title(f"Q = {modularity(links, plants, pollinators):.3f}")


class DesignReserve(Demo):
    title = "A reserve"
    show = "Raise the price of fence from 0 to 4. Then raise the target from 10% to 70%."
    ask = "What does a compact reserve cost in land? Which species are protected beyond need?"

    def controls(self) -> Controls:
        return {
            "target": slider("Target (% of nests)", 40, 10, 70, 5),
            "fence": slider("Price of fence", 0.0, 0, 4, 0.5),
        }

    def compute(self, target: int, fence: float) -> tuple[Region, Reserve]:
        region = simulated_region(target / 100, fence)
        return region, design_reserve(region, proposals=20_000, rng=0)

    def backdrop(
        self, left: Axes, right: Axes, result: tuple[Region, Reserve], target: int
    ) -> None:
        region, reserve = result
        reserve_map(left, region, reserve.chosen)
        shares = region.amounts @ reserve.chosen.ravel() / region.amounts.sum(axis=1)
        right.bar(range(len(shares)), 100 * shares, color=plots.GREEN)
        right.axhline(target, color=plots.BLACK, linestyle="--", label="Target")
        plots.label(right, "Species", "Nests protected (%)", ylim=(0, 100))
        plots.legend(right)

    def draw(self, left: Axes, right: Axes, result: tuple[Region, Reserve]) -> str:
        region, chosen = result[0], result[1].chosen
        return (
            f"{chosen.sum()} cells of land cost {region.cost[chosen].sum():.0f}. "
            f"The fence is {len(fence_sides(chosen))} sides long. In all: {result[1].price:g}."
        )


class SortMatrix(Demo):
    title = "A matrix sorts into blocks"
    show = "Press Play. Then raise the links between modules to 80%, where none is planted."
    ask = "The annealer draws blocks even in a random network. How would you tell real ones?"

    def controls(self) -> Controls:
        return {
            "between": slider("Links between (%)", 20, 0, 80, 10),
            "frame": Scrubber("Progress (%)", 100, value=0),
        }

    def compute(self, between: int) -> tuple[Array, float, Film]:
        links, *planted = planted_network(between / 100)
        search = ModuleSearch(links)
        steady = exponential_schedule(5e-3, 5e-4, 20_000)  # easier to follow than measured ones
        run = film(search.start, search.energy, search.move, steady, 0)
        return links, modularity(links, *planted), run

    def backdrop(self, left: Axes, right: Axes, result: tuple[Array, float, Film]) -> None:
        links, planted, run = result
        _matrix_axes(left, links)
        square = {"marker": "s", "linestyle": ""}
        kinds = {"Link within a module": plots.BLUE, "Link between": plots.ORANGE}
        plots.legend(left, {name: square | {"color": colour} for name, colour in kinds.items()})
        plots.trace(right, -run.run.energies, "Modularity, Q", color=plots.GREY)
        right.axhline(planted, color=plots.BLACK, linestyle="--", label="The planted modules")
        right.set_ylim(-0.05, 0.85)
        plots.legend(right)

    def draw(self, left: Axes, right: Axes, result: tuple[Array, float, Film], frame: int) -> str:
        links, planted, run = result
        state = run.states[frame]
        _blocks(left, links, np.array(state.plants), state.pollinators)
        right.plot(run.steps[frame], state.Q, "o", color=plots.BLUE, markersize=11)
        return (
            f"{len(set(state.plants))} modules, with Q = {state.Q:.3f}. "
            f"The 5 planted ones have Q = {round(planted, 3) + 0.0:.3f}."
        )
