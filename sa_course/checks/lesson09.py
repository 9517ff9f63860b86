"""Worksheet 09: making it fast."""

from typing import Any

import numpy as np

from sa_course import Fluctuation
from sa_course.aliases import Array
from sa_course.checks.base import (
    as_array,
    brief,
    close,
    forbid,
    keeping,
    look,
    require,
)
from sa_course.checks.clues import has_loop
from sa_course.checks.models import agree, equal
from sa_course.checks.record import Function, Worksheet, core, optional
from sa_course.checks.rules import judge_rule

sheet = Worksheet("09_making_it_fast", "Making it fast")

PATH = [2, 5, 0, 3, 6, 1, 4]

D = np.array([
    [0, 31, 47, 12, 58, 23, 66], [31, 0, 19, 74, 27, 85, 40], [47, 19, 0, 53, 92, 36, 15],
    [12, 74, 53, 0, 61, 44, 79], [58, 27, 92, 61, 0, 17, 34], [23, 85, 36, 44, 17, 0, 97],
    [66, 40, 15, 79, 34, 97, 0],
]) / 10  # fmt: skip

EDGES = {
    "i == 0 and j == len(path) - 1": "whole path: Reversing the whole path gives the same tour, so 0.",
    "i == 0": "first position: The city before the first is the last.",
    "j == len(path) - 1": "last position: The city after the last is the first.",
    "i == 0 or j == len(path) - 1": "at an end: Only the whole path, with both ends at once, is special.",
    "len(path) - 1 in (i, j)": "last position: The city after the last is the first.",
}


class _Counted(np.ndarray):
    """A table of distances that counts how many are read."""

    reads = 0

    def __getitem__(self, index: Any) -> Any:
        part = np.asarray(self)[index]
        self.reads += 1 if isinstance(index, int | np.integer) else np.size(part)
        return part


def _if_it_loops(answer: Function) -> str:
    return " Yours has a loop, though. Whole arrays are quicker: can you do without?" * has_loop(
        answer
    )


def _judge_difference(answer: Any, model: Any, pairs: Any, usual: dict[str, str]) -> None:
    """Require the model's change of length, from a few distances and with no move made."""
    answer = keeping(answer, "Only price the move. Do not make it.")
    usual = usual | {
        "path[ -> range(len(path))[": "positions for cities: D is indexed by `path[i]`, not by i."
    }
    cases = [*(f"{PATH}, {i}, {j}, D" for i, j in pairs), "[3, 0, 4, 2, 1], 1, 4, D[:5, :5]"]
    agree(answer, model, cases, usual, when=EDGES, given={"D": D}, rtol=1e-6)
    answer(list(range(30)), 4, 20, table := np.ones((30, 30)).view(_Counted))
    advice = f"You read {table.reads} distances on a tour of 30. Read only the legs that change."
    forbid(table.reads > 12, "whole tour measured", advice)


@sheet.exercise(
    core("Where the time goes", 3),
    "Work out the time of one proposal before and after, and divide.",
    "Before: 40 + 10. After: 40 / 100 + 10, since the rest is as slow as ever.",
    "    speed_up = (40 + 10) / (___ + ___)",
    function=False,
)
def speed_up(answer: Any) -> str:
    def model(energy: float, rest: float, gain: float) -> float:
        before, after = energy + rest, energy / gain + rest
        return before / after

    usual = {
        "gain": "the rest forgotten: The other 10 µs have not changed.",
        "gain * energy / before": "the rest forgotten: Times add up, and speeds do not.",
        "after": "time for ratio: That is the new time, in µs. How many times faster is it?",
        "before / rest": "energy forgotten: The energy still takes 0.4 µs.",
    }
    equal(answer, model, "40, 10, 100", "6, 2, 3", usual)
    return "Not 100, but under 5. After each improvement, measure again: the bottleneck has moved."


@sheet.exercise(
    core("The four-edge difference", 8),
    "Name the four cities at the two cuts. Two legs go, and two come.",
    "a is before position i, b at i, c at j, and d after j. The legs a-b and c-d become a-c and "
    "b-d. After the last position comes position 0: use `% n`.",
    "    if j - i == len(path) - 1:\n        return 0\n"
    "    a, b, c, d = path[i - 1], path[i], path[j], path[(___) % len(path)]\n"
    "    return D[a, c] + D[___] - D[___] - D[___]",
)
def reversal_delta(answer: Function) -> str:
    def model(path: list[int], i: int, j: int, D: Array) -> float:
        a, b, c, d = path[i - 1], path[i], path[j], path[(j + 1) % len(path)]
        removed, added = [D[a, b], D[c, d]], [D[a, c], D[b, d]]
        return 0 if j - i == len(path) - 1 else round(sum(added) - sum(removed), 9)

    usual = {
        "D[a, c], D[b, d] -> D[a, d], D[b, c]": "ends joined wrongly: a joins c, and b joins d.",
        "sum(added) - sum(removed) -> added[0] - removed[0]": "one end only: A leg changes at each end.",
        "j - i == len(path) - 1 -> False": EDGES["i == 0 and j == len(path) - 1"],
    }
    pairs = (1, 4), (2, 3), (0, 2), (3, 6), (2, 2), (0, 6), (1, 6), (0, 5), (2, 4), (0, 0), (6, 6)
    _judge_difference(answer, model, pairs, usual)
    return "Four distances are enough for the exact difference, however long the tour."


@sheet.exercise(
    core("Near neighbours", 4),
    "Sort each row of D, and keep the numbers of the cities, not the distances.",
    "`np.argsort(D, axis=1)` does that. The nearest to each city is the city itself, so skip it.",
    "    return np.argsort(D, axis=1)[:, ___ : ___]",
)
def nearest(answer: Function) -> str:
    def model(D: Array, count: int) -> Array:
        ranking = np.argsort(D, axis=1)
        return ranking[:, 1 : count + 1]

    usual = {
        "1:count + 1 -> :count": "own neighbour: Each city is nearest to itself. Skip it.",
        "1:count + 1 -> :count + 1": "own neighbour: Each city is nearest to itself. Skip it.",
        "argsort -> sort": "distances for cities: Return city numbers, from `argsort`.",
        "count + 1 -> count": "wrong count: A slice stops before its end, so each row is one short.",
        "ranking[:, -count:]": "furthest for nearest: `argsort` puts the smallest first.",
        "ranking[:, ::-1][:, :count]": "furthest for nearest: `argsort` puts the smallest first.",
        "ranking[1 : count + 1]": "rows for columns: That picks rows. Pick columns, with `[:, ...]`.",
        "np.argsort([np.delete(row, k) for k, row in enumerate(D)])[:, :count]": "numbers shifted: "
        "Taking a city out of its row renumbers those after it.",
    }
    cases = [f"np.array({D[:4, :4].tolist()}), 2", "D.copy(), 5", "D.copy(), 1"]
    agree(keeping(answer, "Sort without altering D."), model, cases, usual, given={"D": D}, rtol=0)
    return "Sorted once, this table serves millions of proposals."


@sheet.exercise(
    core("The or-opt difference", 10),
    "Taking the city out removes two legs and adds one. Putting it back adds two and removes one.",
    "With a, b, c round i, and p, q from j: a-b, b-c and p-q go, and a-c, p-b and b-q come.",
    "    a, b, c = path[i - 1], path[i], path[(i + 1) % len(path)]\n    p, q = ___\n"
    "    return D[a, c] - D[a, b] - D[b, c] + ___",
)
def relocation_delta(answer: Function) -> str:
    def model(path: list[int], i: int, j: int, D: Array) -> float:
        a, b, c = path[i - 1], path[i], path[(i + 1) % len(path)]
        p, q = path[j], path[(j + 1) % len(path)]
        saved = D[a, b] + D[b, c] - D[a, c]
        spent = D[p, b] + D[b, q] - D[p, q]
        return spent - saved

    usual = {
        "path[j], path[(j + 1) % len(path)] -> path[j - 1], path[j]": "before for after: It goes after position j.",
        "path[j], path[(j + 1) % len(path)] -> j, (j + 1) % len(path)": "positions for cities: j is a position.",
        " - D[a, c] -> ": "gap left open: The city's old neighbours must be joined.",
        " - D[p, q] -> ": "old leg kept: The leg into which the city goes is removed.",
    }
    _judge_difference(
        answer, model, [(1, 4), (5, 2), (0, 3), (6, 2), (2, 6), (2, 3), (4, 0)], usual
    )
    return "Three legs out, three legs in."


@sheet.exercise(
    core("A thousand verdicts", 5),
    "Do for a whole array what Metropolis does for one number, with no `if`.",
    "Draw one number for each chain. `np.maximum(rises, 0)` makes every downhill chance exp(0) = 1.",
    "    return rng.random(___) < np.exp(-np.maximum(___, 0) / T)",
)
def accept_many(answer: Function) -> str:
    def rule(rises: Array, T: float, rng: np.random.Generator) -> Array:
        got = as_array(answer(rises.copy(), T, rng), rises.shape, "The array of verdicts")
        require(np.isin(got, (0, 1)).all(), "not a verdict", f"{brief(got)} is not True or False.")
        return got.astype(bool)

    rng = np.random.default_rng(0)
    shares = {rule(np.ones(50), 1.5, rng).mean() for _ in range(30)}
    advice = "Chains with equal rises always get the same verdict, so they share one random number."
    forbid(shares == {0, 1}, "one draw for all", advice)
    judge_rule(rule)
    return "Each chain gets its own verdict, with the right chance." + _if_it_loops(answer)


@sheet.exercise(
    optional("Challenge: reverse in place", 10),
    "Swap the two ends, step inwards, and repeat until they meet.",
    "After each swap, tell `where` the new positions of the two cities that moved.",
    "    while i < j:\n        path[i], path[j] = ___\n        where[path[i]], where[___] = i, ___\n"
    "        i, j = i + 1, j - 1\n    return path, where",
)
def reverse_in_place(answer: Function) -> str:
    start = [4, 6, 0, 5, 2, 7, 1, 3]
    for i, j in ((1, 5), (2, 5), (0, 7), (3, 4), (6, 6)):
        path, where, right = np.array(start), np.argsort(start), Fluctuation(start, i, j)
        result, wrong = answer(path, where, i, j), path.tolist() != right
        faults = {
            "nothing changed: You return a new array.": wrong and brief(right) in brief(result),
            "nothing changed: That is as it was.": wrong and close(path, start),
            "end of the slice left out: Include j.": wrong
            and close(path, Fluctuation(start, i, max(i, j - 1))),
            f"wrong path: It should be {right}.": wrong,
            f"positions stale: That is right, but the `where` passed in ends as {brief(where)}, not "
            f"{brief(np.argsort(right))}.": not close(where, np.argsort(right)),
        }
        look(f"With i = {i} and j = {j}, the `path` {start} ends as {brief(path)}.", faults)
    where = np.argsort(start)
    where[[4, 3]] = -1  # the first and last cities, which are outside the stretch
    answer(np.array(start), where, 2, 4)
    advice = "You rebuild all of `where`, which is slow on a long tour. Update the stretch alone."
    require((where[[4, 3]] == -1).all(), "whole tour touched", advice)
    return "`where` changes for the stretch alone, and any city can still be found at once."


@sheet.exercise(
    core("Somewhere new: the nearest city not yet seen", 6, released=False),
    "A fixed table of neighbours will not do, since all of them may have been visited.",
    "Copy the city's row of D, make the visited cities infinitely far, and find where the least is.",
    "    row = D[___].copy()\n    row[___] = np.inf\n    return ___",
)
def next_city(answer: Function) -> str:
    def model(D: Array, path: list[int]) -> Any:
        row = D[path[-1]].copy()
        row[path] = np.inf
        return np.argmin(row)

    usual = {
        "np.min(row)": "distance for city: Return the city's number, from `argmin`.",
        "np.argmin(row[row < np.inf])": "numbers shifted: Taking cities out renumbers those after them.",
        "path[-1] -> path[0]": "first for last: The salesman is at the end of the path.",
        "row[path] -> row[path[-1]]": "city seen twice: That city is in the path already.",
    }
    paths = [3, 0], [2], [0, 6, 1, 2], [5, 1, 3, 4], [1, 2, 3, 4, 5, 6]
    cases = [f"D.copy(), {path}" for path in paths]
    agree(keeping(answer, "A row of D is no copy."), model, cases, usual, given={"D": D}, rtol=0)
    return "Repeated, this builds the nearest-neighbour tour, a quick start for an annealer."


@sheet.exercise(
    core("Somewhere new: a thousand best points", 6, released=False),
    "One comparison gives a verdict for each chain. It must then choose a whole row.",
    "A mask picks rows, as in `points[lower]`. Copy `best`, and overwrite the rows that improved.",
    "    lower = ___\n    new = best.copy()\n    new[lower] = ___\n    return new",
)
def keep_bests(answer: Function) -> str:
    def model(best: Array, best_E: Array, points: Array, E: Array) -> Array:
        lower = E < best_E
        return np.where(lower[:, None], points, best)

    usual = {
        "lower[:, None] -> lower": "columns for rows: The mask has chosen coordinates, not chains."
    }
    cases = [
        "np.array([[1, 2], [3, 4]]), np.array([5, 5]), np.array([[6, 7], [8, 9]]), np.array([4.5, 7])",
        "np.zeros((4, 3)), np.array([-2, 1, 3, 0]), np.ones((4, 3)) / 2, np.array([-3, 1.5, 3, -1])",
    ]
    agree(keeping(answer, "Change a copy."), model, cases, usual)
    return "Every chain keeps its best point." + _if_it_loops(answer)
