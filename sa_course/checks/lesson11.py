"""Worksheet 11: equilibria, reserves and modules."""

import numpy as np

from sa_course import Proposal
from sa_course.aliases import Array
from sa_course.checks.base import (
    as_array,
    as_number,
    as_pair,
    brief,
    look,
    require,
)
from sa_course.checks.models import agree
from sa_course.checks.moves import Moves
from sa_course.checks.record import Function, Worksheet, core, optional

sheet = Worksheet("11_beyond_parameters", "Beyond parameters")

LINKS = np.array([[3, 1, 0, 0, 1], [1, 0, 2, 0, 0], [0, 1, 1, 4, 1], [0, 0, 0, 2, 0]])


@sheet.exercise(
    core("Hares and lynx", 7),
    "Growth per head is dH/dt divided by H for the hares, and dP/dt divided by P for the lynx.",
    "Cancel H from the first equation and P from the second. Square each result, and add them.",
    "    H, P = N\n    hares = 1 - H / 10 - ___\n    lynx = ___ - 0.6\n    return ___",
)
def predator_prey(answer: Function) -> str:
    def model(N: Array) -> float:
        H, P = N
        hares = 1 - H / 10 - 2 * P / (4 + H)
        lynx = H / (4 + H) - 0.6
        return round(hares**2 + lynx**2, 15)

    usual = {
        "(H * hares) ** 2 + (P * lynx) ** 2": "total change: That is zero at extinction too. Divide dH/dt "
        "by H, and dP/dt by P.",
        "hares + lynx": "not squared: Square each rate, or a fall would count as good.",
        "abs(hares) + abs(lynx)": "absolute for squared: Square each rate.",
        "(hares + lynx) ** 2": "sum squared: Square before you add, or two rates could cancel.",
        "(hares**2 + lynx**2) / 2": "mean for sum: Add the two squares, without halving.",
        "2 * P -> 2 * H * P ; lynx = H -> lynx = H * P": "half divided: Divide every term by H, or by P.",
        "0.6 -> 0.6 * P": "half divided: Divide every term of dP/dt by P.",
    }
    forests = [1.0, 5.0], [8.0, 0.5], [3.0, 1.5], [6.0, 2.0]
    agree(answer, model, [f"np.array({N})" for N in forests], usual)
    return "It is zero where hares and lynx are both steady, and extinction earns nothing."


@sheet.exercise(
    core("The length of the fence", 8),
    "A lone cell has 4 sides. Where two protected cells meet, each of them loses one.",
    "Count the protected cells, the pairs one above the other, and the pairs side by side. "
    "`chosen[1:] & chosen[:-1]` is True for each pair of the first kind.",
    "    above = (chosen[1:] & chosen[:-1]).sum()\n    beside = (chosen[:, 1:] & ___).sum()\n"
    "    return 4 * ___ - ___ * (above + beside)",
)
def fence_length(answer: Function) -> str:
    def model(chosen: Array) -> int:
        cells = chosen.sum()
        pairs_above = (chosen[1:] & chosen[:-1]).sum()
        pairs_beside = (chosen[:, 1:] & chosen[:, :-1]).sum()
        return 4 * cells - 2 * (pairs_above + pairs_beside)

    wraps = "map wraps round: Index -1 is the far side. Outside the map, nothing is protected."
    usual = {
        "4 * cells": "shared sides counted: No fence runs between two protected cells.",
        "2 * ( -> (": "one side saved: Each pair of neighbours saves two sides.",
        "np.diff(chosen).sum() + np.diff(chosen.T).sum()": "edge of the map missing: It needs a fence too.",
        "sum(np.sum(chosen != np.roll(chosen, 1, axis)) for axis in (0, 1))": wraps,
        "4 * cells -> 4 * cells - sum(chosen[0] & chosen[-1]) - sum(chosen.T[0] & chosen.T[-1])": wraps,
        "pairs_above + -> ": "one direction: Count the pairs one above the other too.",
        " + pairs_beside -> ": "one direction: Count the pairs side by side too.",
    }
    maps = [[[1, 1, 1], [1, 0, 0]], [[1, 1, 1], [1, 0, 1], [1, 1, 1], [0, 0, 0]], [[1, 0], [0, 1]]]
    maps += [[[1, 1, 1, 0, 0], [1, 1, 1, 1, 1], [0, 1, 0, 0, 0]], [[0, 1], [0, 1], [1, 1]], [[0]]]
    agree(answer, model, [f"np.array({rows}, bool)" for rows in maps], usual)
    return "Holes, corners and the edge of the map are all fenced."


@sheet.exercise(
    core("Trade one cell for another", 8),
    "Copy the map. Draw one cell from the protected and one from the rest, both from the old map.",
    "`rng.choice(np.flatnonzero(chosen))` draws a protected cell's number. Set it to False in the "
    "copy. Do the opposite with `~chosen`.",
    "    new = chosen.copy()\n    new.flat[rng.choice(np.flatnonzero(___))] = False\n"
    "    new.flat[___] = True\n    return new",
)
def trade_cells(answer: Function) -> str:
    chosen = np.array([[1, 0, 0], [1, 1, 0]], dtype=bool)
    moves, cells = Moves(answer, chosen, 400), np.eye(6, dtype=bool).reshape(6, 2, 3)
    moves.never(moves.changes.sum(axis=(1, 2)), "number of cells changes: Three were protected.")
    moves.never(moves.touched == 0, "nothing moves: Add a cell that the old map lacks.")
    moves.never(moves.touched > 2, "more than one trade: Exactly two cells should change.")
    trades = [chosen ^ a ^ b for a in cells[chosen.ravel()] for b in cells[~chosen.ravel()]]
    moves.reach(np.array(trades), "trades out of reach")
    return "Every trade can happen, and the number of cells never changes."


sheet.choice(
    "bargain",
    core("A bargain?", 3),
    "d",
    {
        "a": "milp does not search locally. It proves that no map that meets the targets is cheaper.",
        "b": "A hot end makes the result worse. It cannot make it better than the optimum.",
        "c": "A high fine gives a map that meets the targets, so its price is the optimum or more.",
        "d": "Only a map that breaks a rule can beat the proof. Check `region.missing(chosen)`.",
    },
    "milp's proof is about the maps that meet every target.",
    "The energy is the price plus the fine. What is the fine of a map that meets every target?",
    "Such a map's energy is its price, which is at least milp's. So is run.best such a map?",
)


def _modularity(links: Array, plants: Array, pollinators: Array) -> float:
    row, col, m = links.sum(axis=1), links.sum(axis=0), links.sum()
    _together = np.equal.outer(plants, pollinators)
    within = links[_together].sum()
    by_chance = np.outer(row, col)[_together].sum() / m
    return (within - by_chance) / m


@sheet.exercise(
    core("Barber's modularity", 10),
    "For each plant and pollinator in the same module, linked or not, add the link minus the "
    "link expected by chance. Then divide by the number of links.",
    "row is the sums of the rows, col the sums of the columns, and m the sum of all. For each i and "
    "j with plants[i] == pollinators[j], add links[i, j] - row[i] * col[j] / m.",
    "    row, col, m = links.sum(axis=1), ___, ___\n    total = 0\n    for i in range(len(row)):\n"
    "        for j in range(len(col)):\n            if ___:\n                total += ___\n"
    "    return total / m",
)
def barber(answer: Function) -> str:
    usual = {
        "within - by_chance": "not divided: Divide the total by m, the number of links.",
        "links.sum() -> np.count_nonzero(links)": "links for visits: m is the sum of all the entries.",
        "within / m": "chance left out: Subtract row[i] * col[j] / m for each pair.",
        "by_chance) / m -> by_chance) / (2 * m)": "2m for m: Each link is in this matrix once.",
        "/ m -> / (2 * m)": "2m for m: Each link is in this matrix once.",
        "pollinators) -> pollinators) & (links > 0)": "linked pairs only: A pair with no link counts too.",
        "np.equal -> np.not_equal": "flipped sign: That is -Q, or the pairs in different modules.",
        "0": "modules ignored: Over all the pairs, links and chance cancel. Add only those in one module.",
    }
    cases = [
        "np.array([[1, 1, 0], [0, 1, 1]]), np.array([0, 1]), np.array([0, 0, 1])",
        f"np.array({LINKS.tolist()}), np.array([0, 0, 1, 1]), np.array([0, 0, 0, 1, 1])",
        f"np.array({LINKS.T.tolist()}), np.array([2, 5, 2, 0, 5]), np.array([5, 2, 5, 0])",
    ]
    agree(answer, _modularity, cases, usual)
    return "That is the share of links within modules, less the share that chance would give."


@sheet.exercise(
    optional("Challenge: a move that reports its difference", 15),
    "Relabelling plant i changes only the pairs in row i: it leaves the pollinators of its old "
    "module, and joins those of the new. A pollinator does the same with its column.",
    "Copy both arrays. Toss a coin for the kind of species, then draw one, and a label. For a "
    "plant, Q loses `B[i, pollinators == old].sum()`, and gains the like for the new label. "
    "The energy is -Q.",
    "    plants, pollinators = state[0].copy(), state[1].copy()\n"
    "    label = rng.integers(n_modules)\n    if rng.random() < 0.5:\n"
    "        i = rng.integers(len(plants))\n"
    "        delta = B[i, pollinators == ___].sum() - B[i, pollinators == ___].sum()\n"
    "        plants[i] = label\n    else:\n        ___\n"
    "    return Proposal((plants, pollinators), delta)",
)
def relabel(answer: Function) -> str:
    old, m = np.array([0, 1, 1, 2, 0, 0, 1, 2, 1]), LINKS.sum()
    B, Q = (
        (LINKS - np.outer(LINKS.sum(1), LINKS.sum(0)) / m) / m,
        _modularity(LINKS, *np.split(old, [4])),
    )
    reported = []

    def move(labels: Array, rng: np.random.Generator) -> Array:
        proposal = answer((labels[:4], labels[4:]), B.copy(), 4, rng)
        form = "Proposal((plants, pollinators), delta)"
        require(isinstance(proposal, Proposal), "no Proposal", f"End with `return {form}`.")
        plants, pollinators = as_pair(proposal.state, form)
        reported.append(as_number(proposal.delta, "delta"))
        return np.append(
            as_array(plants, (4,), "plants"), as_array(pollinators, (5,), "The second")
        )

    moves = Moves(move, old, 1200, "the labels (4 plants, then 5 pollinators)")
    moves.never(moves.touched > 1, "several relabelled: Relabel one species.")
    moves.never(
        ~np.isin(moves.made, range(4)).all(axis=1), "wrong label: With 4 modules, use 0 to 3."
    )
    options = [np.where(np.arange(9) == k, label, old) for k in range(9) for label in range(4)]
    moves.reach(np.array(options), "labels out of reach")
    right = np.array([Q - _modularity(LINKS, new[:4], new[4:]) for new in moves.made])
    k = np.argmax(wrong := ~np.isclose(deltas := reported[:1200], right))
    plants = moves.changes[wrong, :4].any(axis=1)
    faults = {
        "flipped sign: The energy is -Q.": np.allclose(deltas, -right),
        "energy for difference: Report new minus old.": np.allclose(deltas, right - Q),
        "wrong difference: It is always 0. Is the old label gone by then?": np.allclose(deltas, 0),
        "wrong for pollinators: Theirs is a column of B. Plants are right.": wrong.any()
        and not plants.any(),
        f"wrong difference: B was {brief(B.round(3))}.": wrong.any(),
    }
    seen = f"Q {'falls' if right[k] > 0 else 'rises'} by {abs(right[k]):.4f}"
    seen = seen if abs(right[k]) > 1e-12 else "Q stays the same"
    look(
        f"{moves.told(k)} {seen}, so delta is {right[k]:z.4f}. You report {deltas[k]:z.4f}.", faults
    )
    return "Every difference agrees with Q worked out from scratch."
