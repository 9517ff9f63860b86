"""Worksheet 07: transport."""

import itertools
from typing import Any

import numpy as np

from sa_course.aliases import Array
from sa_course.checks.base import (
    as_array,
    as_pair,
    brief,
    close,
    forbid,
    keeping,
    look,
    require,
    uses_generator,
)
from sa_course.checks.models import agree
from sa_course.checks.moves import COPY, Moves
from sa_course.checks.record import Function, Worksheet, core, optional

sheet = Worksheet("07_transport", "Transport")


@sheet.exercise(
    core("The table of distances", 4),
    "The table has a row for each depot, and each row has a distance for each client.",
    "Loop over the depots outside, and over the clients inside.",
    "    return np.array([[math.dist(___, ___) for client in ___] for depot in ___])",
)
def route_lengths(answer: Function) -> str:
    def model(depots: Array, clients: Array) -> Array:
        dx = depots[:, :1] - clients[:, 0]
        dy = depots[:, 1:] - clients[:, 1]
        return np.sqrt(dx**2 + dy**2)

    usual = {
        "abs(dx) + abs(dy)": "city-block distance: Use the straight line, √(dx² + dy²).",
        "np.diag(np.hypot(dx, dy))": "paired off: Every depot needs its distance to every client.",
        "np.hypot(dx, dy)[[-1] * len(dx)]": "rows shared: Each row is the last. Give each its own list.",
    }
    maps = (
        ([[0, 0], [6, 1]], [[3, 4], [1, 1], [-2, 7]]),
        ([[1, 2], [5, 0], [-3, 3]], [[4, 6], [0, 1]]),
    )
    agree(answer, model, [f"np.array({d}, float), np.array({c}, float)" for d, c in maps], usual)
    return "There is a row for each depot, and a column for each client."


@sheet.exercise(
    core("Draw the quantities", 6),
    "Draw the demand first. Then make a supply that is sure to be enough.",
    "Divide the total demand by n, and round up. Give each depot that much, plus a random extra.",
    "    demand = rng.integers(10, 51, size=m)\n    fair_share = math.ceil(___)\n"
    "    return fair_share + rng.integers(0, 20, size=___), demand",
)
def draw_quantities(answer: Function) -> str:
    def draw(n: int, m: int, rng: np.random.Generator) -> Array:
        pair = as_pair(answer(n, m, rng), "supply, demand")
        supply, demand = (as_array(part, (-1,), "Each of the two") for part in pair)
        both, sizes = np.append(supply, demand), (len(supply), len(demand))
        faults = {
            "supply and demand swapped: The supply comes first.": n != m and sizes == (m, n),
            "wrong count: There should be n supplies, and m demands.": sizes != (n, m),
            "fractions: Each must be a whole number.": (both % 1).any(),
            "empty place: Each must be at least 1.": (both < 1).any(),
            f"supply falls short: That is {supply.sum():g} for {demand.sum():g}.": supply.sum()
            < demand.sum(),
        }
        if any(faults.values()):
            look(f"`draw_quantities({n}, {m}, rng)` gave {brief(pair)}.", faults)
        return both

    rng = np.random.default_rng(0)
    for n, m in [(2, 3), (4, 7), (6, 2), (1, 30), (3, 3), (2, 1)] * 300 + [(30, 1)] * 20:
        draw(n, m, rng)
    uses_generator(lambda rng: draw(5, 8, rng))
    return "In over 1,800 draws of several sizes, the supply always covered the demand."


sheet.choice(
    "at_most",
    core("The wrong inequality", 2),
    "b",
    {
        "a": "That plan is still feasible, but now a cheaper one is too. Nothing forces a delivery.",
        "b": "Zeros break none of those rules, and cost nothing. The demand must be a lower limit.",
        "c": "Every pallet sent adds to the cost, and no rule asks for a depot to be emptied.",
        "d": "The lesson's best plan still obeys every rule, so at least one plan is feasible.",
    },
    "The optimiser wants a low cost, and cares for nothing else.",
    "Which constraint now forces any pallet to leave its depot?",
    "Try a table of zeros against each of the three kinds of constraint.",
)


@sheet.exercise(
    core("The north-west corner", 12),
    "Keep count of what each depot has left, and of what each client still needs.",
    "Copy both lists, and start at i = j = 0. Ship the smaller of left[i] and needed[j], and take "
    "it off both. If the client is satisfied, add 1 to j, and otherwise to i. Stop after the last client.",
    "    left, needed = list(supply), list(demand)\n    i = j = 0\n    while j < len(needed):\n"
    "        plan[i, j] = min(___, ___)\n        left[i] -= ___\n        needed[j] -= ___\n"
    "        if needed[j] == 0:\n            ___\n        else:\n            ___",
)
def corner_plan(answer: Function) -> str:
    answer = keeping(answer, "Count down in copies, such as `left = list(supply)`.")
    for supply, demand in (
        ([5, 4], [3, 6]),
        ([7, 2, 9], [4, 6, 3, 2]),
        ([4, 6, 5], [4, 2, 4, 5]),  # a depot and a client run out together
        ([20, 5, 5], [3, 8]),
        ([1, 1, 1, 2], [4, 1]),
    ):
        call, shape = f"`corner_plan({supply}, {demand})`", (len(supply), len(demand))
        plan = as_array(answer(np.array(supply), np.array(demand)), shape, f"The result of {call}")
        faults = {
            "supply exceeded: A depot sends more than it has.": (plan.sum(axis=1) > supply).any(),
            "demand exceeded: A client gets too much.": (plan.sum(axis=0) > demand).any(),
            "demand not met: A client goes short.": (plan.sum(axis=0) < demand).any(),
            "another corner: The plan is feasible, but is not this rule's.": True,
        }
        for i, j in np.ndindex(shape):
            left, needed = supply[i] - plan[i, :j].sum(), demand[j] - plan[:i, j].sum()
            state = f"the depot has {left:g} left and the client needs {needed:g}"
            seen = f"{call} gives {brief(plan)}. It first goes wrong at [{i}, {j}], where {state}."
            look(seen, faults if plan[i, j] != min(left, needed) else {})
    return "The staircase serves every client, with or without spare supply."


def _shifted(plan: Array, cells: Any, amount: float) -> Array:
    """Return `plan` once each cell's depot has sent `amount` to the next cell's client instead."""
    new = plan.copy()
    for (i, j), (_, q) in zip(cells, [*cells[1:], cells[0]], strict=True):
        new[i, j] -= amount
        new[i, q] += amount
    return new


@sheet.exercise(
    core("The move", 12),
    "Two routes swap clients. Each row and each column that is touched loses and gains alike.",
    "Draw two rows of np.argwhere(plan). The amount is the smaller of those two cells. In a copy, "
    "take it from [i, j] and [p, q], and add it to [i, q] and [p, j].",
    "    used = np.argwhere(plan)\n    (i, j), (p, q) = used[rng.integers(len(used), size=2)]\n"
    "    amount = min(___, ___)\n    new = plan.copy()\n    new[i, j] -= amount\n"
    "    new[___] -= amount\n    new[___] += amount\n    new[___] += amount\n    return new",
)
def exchange(answer: Function) -> str:
    plan = np.array([[12, 7, 0, 0], [0, 5, 9, 0], [0, 0, 4, 15]])
    pairs = itertools.combinations(map(tuple, np.argwhere(plan)), 2)
    cycles = np.array([_shifted(plan, (a, b), min(plan[a], plan[b])) for a, b in pairs])
    # Even a move that draws among all cells misses a cycle less than once in ten million.
    moves = Moves(answer, plan, 1500)
    change, sound = moves.changes, moves.among(cycles)
    leaks = change.sum(axis=1).any(axis=1) | change.sum(axis=2).any(axis=1)
    shared = (sound & (moves.touched > 0)).any() and moves.touched[leaks].max(initial=0) < 3
    only = " It happens only when the two cells share a row or a column." * int(shared)
    moves.never(leaks, f"totals changed: A row or a column has a new total.{only}")
    moves.never(
        moves.made.min(axis=(1, 2)) < 0, "negative cell: No cell can lose more than it holds."
    )
    moves.never(~sound & (abs(change).max() == 1), "one unit: It only ever shifts one.")
    moves.never(~sound, "not the largest amount: One of the two cells should be emptied.")
    moves.reach(cycles, "cycles left out")
    return "Every cycle can be drawn, each shifts all that it can, and every plan is feasible."


@sheet.exercise(
    core("Dantzig's canneries", 10),
    "The dummy client needs the spare 50 cases, and costs nothing to serve.",
    "Add a column of zeros to the prices, and 50 to the demands. Build a start. The energy is the "
    "sum of prices * plan. Anneal from a temperature of a few units, and keep `.best`.",
    "prices = np.column_stack([0.09 * thousand_miles, [0, 0]])\n"
    "opening = build(np.array([350, 600]), np.array([___]))\n"
    "temperatures = exponential_schedule(___, ___, 1000)\n"
    "cannery_plan = anneal(opening, lambda plan: ___, move, temperatures, rng=0).best",
    function=False,
)
def cannery_plan(answer: Any) -> str:
    forbid(hasattr(answer, "best"), "run for plan", "That is the whole run. Give its `.best`.")
    forbid(isinstance(answer, float), "cost for plan", "Give the plan itself, not its cost.")
    table = as_array(answer, (2, -1), "The plan")
    require(table.shape[1] in (3, 4), "wrong form", "Give 3 columns, or 4 with the dummy last.")
    plan, prices = table[:, :3], 0.09 * np.array([[2.5, 1.7, 1.8], [2.5, 1.8, 1.4]])
    got, sent, cost = plan.sum(axis=0), table.sum(axis=1), np.sum(prices * plan)
    dearer = plan * (prices > prices.min(axis=0))  # each market can be served at its lowest price
    faults = {
        f"demand not met: The markets get {brief(got)}.": not close(got, [325, 300, 275], 1e-9),
        f"supply exceeded: The canneries send {brief(sent)}.": (sent > [350.001, 600.001]).any(),
        "negative cell: No quantity may be below 0.": table.min() < -1e-6,
        "flipped sign: That is the dearest plan. An annealer minimises.": cost > 166,
        f"not the cheapest: The cases {brief(dearer)} come from the dearer cannery.": dearer.max()
        > 1e-6,
    }
    look(f"{brief(table)} costs {cost:.3f}.", faults)
    return f"It costs {cost:.3f} thousand dollars, which is the optimum."


@sheet.exercise(
    optional("Challenge: longer cycles", 15),
    "It is the four-cell cycle with more corners: each cell goes down, and one in its row goes up.",
    "The amount is the least of the listed cells. For the kth cell (i, j), take it from [i, j], and "
    "add it in row i to the column of cell k + 1. `% len(cells)` takes the last round to the first.",
    "    amount = min(___ for i, j in cells)\n    new = plan.copy()\n"
    "    for k, (i, j) in enumerate(cells):\n        next_client = cells[___][1]\n"
    "        new[i, j] -= amount\n        new[___] += amount\n    return new",
)
def rotate(answer: Function) -> str:
    def model(plan: Array, cells: list[Any]) -> Array:
        amount = min([plan[cell] for cell in cells])
        taken = _shifted(0 * plan, cells, amount).clip(None, 0)
        added = _shifted(0 * plan, cells, amount).clip(0, None)
        return plan + taken + added

    usual = {
        "cells, amount -> cells[::-1], amount": "wrong way round: Each depot sends to the next cell's client.",
        "min([plan[cell] for cell in cells]) -> 1": "one unit: Shift all that the smallest cell holds.",
        "min( -> max(": "negative cell: Shift no more than the smallest of the cells holds.",
        "in cells] -> in cells[:1]]": "negative cell: The first cell need not be the smallest.",
        "in cells] -> in cells[:2]]": "negative cell: The smallest may be any of the cells.",
        "plan + (taken + added) * (np.arange(4) != cells[-1][0])[:, None]": "last cell left out: It loses too.",
        "np.where(added, added, plan + taken)": "overwritten: A cell that gains may hold something already.",
        "plan + taken + added * (np.arange(4) != cells[-1][0])[:, None]": "cycle left open: The last "
        "cell's depot sends to the first cell's client.",
    }
    plan = "np.array([[9, 0, 2, 0], [1, 7, 0, 3], [0, 4, 5, 0], [0, 0, 6, 8]])"
    cycles = [(0, 0), (1, 1), (2, 2)], [(3, 2), (0, 0)], [(3, 3), (0, 2), (2, 1), (1, 0)]
    agree(keeping(answer, COPY), model, [f"{plan}, {cells}" for cells in cycles], usual)
    return "A cycle of any length keeps every total."


@sheet.exercise(
    core("Somewhere new: narrow roads", 7, released=False),
    "Four cells change. Two must stay at 0 or above, and two at `capacity` or below.",
    "The cells that gain are [i, q] and [p, j]. The room in each is the capacity minus what it holds.",
    "    (i, j), (p, q) = first, second\n    return min(plan[i, j], plan[p, q], ___, ___)",
)
def most_to_shift(answer: Function) -> str:
    def model(plan: Array, first: Any, second: Any, capacity: int) -> int:
        (i, j), (p, q) = first, second
        held = plan[i, j], plan[p, q]
        room = capacity - plan[i, q], capacity - plan[p, j]
        return min(*held, *room)

    gains = "Two cells gain, and the one in"
    usual = {
        "min(held)": "capacity ignored: The two cells that gain have a limit too.",
        "min(room)": "losing cells ignored: The two cells that lose cannot go below 0.",
        "*room -> room[0]": f"one corner forgotten: {gains} the second cell's row has a limit too.",
        "*room -> room[1]": f"one corner forgotten: {gains} the first cell's row has a limit too.",
        "*held -> held[0]": "one corner forgotten: The second cell loses too, and cannot go below 0.",
        "*held -> held[1]": "one corner forgotten: The first cell loses too, and cannot go below 0.",
        "min(*held, capacity)": "load forgotten: The cells that gain may hold something already.",
    }
    plans = (
        [[9, 6], [1, 8]],
        [[9, 2], [7, 8]],
        [[2, 1], [3, 8]],
        [[7, 0], [4, 5]],
        [[4, 10], [0, 6]],
    )
    cases = [f"np.array({plan}), (0, 0), (1, 1), 10" for plan in plans]
    wide = "np.array([[5, 8, 9], [7, 3, 6]])"
    cases += [f"{wide}, (1, 0), (0, 2), 12", f"{wide}, (0, 1), (1, 2), 12"]
    agree(answer, model, cases, usual)
    return "With this limit in the move, every plan of a run would obey the new constraint."
