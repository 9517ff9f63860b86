# %% [markdown]
# # 09 · Making it fast
#
# A parcel firm likes your tour of 80 towns, and sends its real list: 3,355 places across the United States, to be routed while the
# driver fetches a coffee. Lesson 08's annealer would need hours.
#
# By the end of this lesson it will take about a second. No single trick does that. Four do, and we will measure each before we believe it.
#
# **In this lesson (65 minutes) you will**
#
# | | Minutes |
# |---|---|
# | make a proposal cheap, by measuring only what changes | 10 |
# | make proposals worth making, with near neighbours and a second move | 14 |
# | compile the loop | 8 |
# | run a thousand chains at once | 6 |
# | see how `solve_tsp` kicks, quenches and reheats a tour | 10 |
# | tour thousands of cities, and judge the result | 10 |
# | turn your own file of towns into a route | 7 |

# %%
from timeit import timeit

import numpy as np

from sa_course import Energy, Fluctuation, Proposal, anneal, exponential_schedule, plots, solve_tsp
from sa_course.demos import source
from sa_course.solvers.compiler import COMPILED, affordable, compiled

print("numba is installed:", COMPILED)

# %% [markdown]
# If that says `False`, as it does on an Intel Mac, everything here still runs. But compiling will gain nothing, and `affordable` cuts the longest
# runs fifty-fold, so their tours come out a few per cent longer than the text says.
#
# ## Measure first
#
# Our test bench is 300 random cities, and lesson 08's annealer. Good tours of them are about 13 long.

# %%
n = 300
cities = np.random.default_rng(0).random((n, 2))


def bench(move, proposals, seed=0):
    schedule = exponential_schedule(0.05, 0.003, proposals)
    return anneal(list(range(n)), lambda path: Energy(path, cities), move, schedule, rng=seed)


def reversal(path, rng):
    return Fluctuation(path, *rng.integers(n, size=2))


# %% [markdown]
# There are two ways to be faster: spend less time on each proposal, or need fewer proposals. We will keep a score of both.
# `timeit` times a function. Your times will differ from ours, but the ratios should be similar.


# %% tags=["timing"]
def clock(move):
    took = timeit(lambda: bench(move, 5000), number=1)
    print(f"{move.__name__}: {took / 5000 * 1e6:.1f} µs a proposal")


clock(reversal)

# %% [markdown]
# ## 1. Measure only what changes
#
# Each proposal adds up all 300 legs. Yet lesson 08 showed that a reversal, or 2-opt move, changes only two of them. Call the cities at the two cuts
# $a, b$ and $c, d$, so that the path runs $a\ b \dots c\ d$. Afterwards it runs $a\ c \dots b\ d$, and
#
# $$\Delta E = D(a, c) + D(b, d) - D(a, b) - D(c, d),$$
#
# where $D$ is a table of all the distances, computed once. This is the **four-edge difference** ("edge" is another word for leg).

# %%
D = np.linalg.norm(cities[:, None] - cities, axis=2)  # all the distances, with no loop
path, i, j = list(range(n)), 40, 170
a, b, c, d = path[i - 1], path[i], path[j], path[j + 1]
print(f"four edges: {D[a, c] + D[b, d] - D[a, b] - D[c, d]:.6f}")
print(f"all 300:    {Energy(Fluctuation(path, i, j), cities) - Energy(path, cities):.6f}")

# %% [markdown]
# A move can hand that difference to `anneal`, by returning `Proposal(new_state, delta)`. Then the energy is not called, apart from a
# few spot checks: a wrong difference would otherwise go unnoticed. Here we never move position 0, which loses no tour and spares us a
# special case. `% n` is the remainder on dividing by `n`, so it takes the position after the last round to 0.


# %%
def reverse(path, i, j):
    a, b, c, d = path[i - 1], path[i], path[j], path[(j + 1) % n]
    new = path[:i] + path[i : j + 1][::-1] + path[j + 1 :]
    return Proposal(new, D[a, c] + D[b, d] - D[a, b] - D[c, d])


def any_reversal(path, rng):
    i, j = sorted((1 + int(rng.random() * (n - 1)), 1 + int(rng.random() * (n - 1))))
    return reverse(path, i, j)


# %% tags=["timing"]
clock(any_reversal)

# %% [markdown]
# That is the trick inside lesson 08's `quick_reversal`. (We also draw with `rng.random()`, which is much quicker than `rng.integers` for
# one number.) Each proposal is now several times cheaper. But are they any good?

# %%
result = bench(any_reversal, 30_000)
late = result.accepted[20_000:].mean()
print(f"length {result.best_energy:.1f}; in the last third, {late:.0%} pass")

# %% [markdown]
# ## 2. Propose only what has a chance
#
# Almost every proposal is wasted. Two positions drawn at random are usually far apart on the map, and no good tour joins such cities.
# **Predict:** in a good tour, what share of the legs lead to one of a city's five nearest neighbours?
#
# To find out we rank the cities. `np.argsort([30, 10, 20])` is `[1, 2, 0]`: the positions that would sort the list. With `axis=1` it does
# that for each row. And `np.roll(path, 1)` shifts a path by one place, which pairs each city with the one before it.

# %% tags=["timing"]
good = solve_tsp(cities, steps=affordable(300_000), rng=0)  # the solver that we are working towards

# %%
ranking = np.argsort(D, axis=1)  # each row lists the cities from nearest to furthest
ranks = [list(ranking[a]).index(b) for a, b in zip(good.path, np.roll(good.path, 1), strict=True)]
ax = plots.panels(height=3)
ax.hist(ranks, np.arange(0.5, 21))
ax.set_title(f"{np.mean(np.array(ranks) <= 5):.0%} of the legs lead to one of the five nearest")
plots.label(ax, "The leg leads to the city's nth nearest", "Legs", xticks=[1, 5, 10, 15, 20])

# %% [markdown]
# So draw one city, then one of its **near neighbours**, and make the reversal that puts the two side by side.

# %%
near = ranking[:, 1:7].tolist()  # six for each city; rank 0 is the city itself


def near_pair(path, rng):
    i = int(rng.random() * n)
    return i, path.index(near[path[i]][int(rng.random() * 6)])


def near_reversal(path, rng):
    i, j = sorted(near_pair(path, rng))
    return reverse(path, i + 1, j) if rng.random() < 0.5 or i == 0 else reverse(path, i, j - 1)


# %% tags=["timing"]
clock(near_reversal)

# %% [markdown]
# Such a proposal costs about the same as a blind one. We will see in a moment what it buys.
#
# ## 3. A second kind of move
#
# Some faults are hard for a reversal to mend. On the left below, one city is served from the wrong side of the tour. Moving it
# takes two reversals, and every first one is uphill. An **or-opt** move, named after Ilhan Or, does it in one: it lifts out a stretch,
# here a single city, and puts it back elsewhere. Three legs go, and three come.

# %%
from sa_course.problems.salesman import relocation

corner = np.array([[6, 0], [3, 0], [1, 2], [1, 4], [4, 1], [5, 3], [7, 2]])
mended = [0, 4, 1, 2, 3, 5, 6]
left, right = plots.panels(2, height=2.6)
plots.tour(left, corner, range(7), f"A detour: {Energy(range(7), corner):.1f}")
plots.tour(right, corner, mended, f"One city moved: {Energy(mended, corner):.1f}")

# %% [markdown]
# `relocation(path, i, j, D)` proposes to move the city at position `i` to just after position `j`; you will work out its difference in the
# worksheet. We use it for one proposal in three, and compare all our moves at equal numbers of proposals, over five seeds.


# %%
def near_mixed(path, rng):
    if rng.random() < 1 / 3:
        return relocation(path, *near_pair(path, rng), D)
    return near_reversal(path, rng)


# %%
ax, budgets = plots.panels(), [3000, 10_000, 40_000]
for move, style in [(any_reversal, "o-"), (near_reversal, "s-"), (near_mixed, "x--")]:
    means = [np.mean([bench(move, m, seed).best_energy for seed in range(5)]) for m in budgets]
    ax.plot(budgets, means, style, label=move.__name__)
    print(f"{move.__name__:14}", *(f"{mean:6.2f}" for mean in means))
plots.label(ax, "Proposals", "Mean tour length")
plots.legend(ax)

# %% [markdown]
# Near neighbours are the great gain: with them, 10,000 proposals beat 40,000 blind ones. The second move adds only a
# couple of per cent here, in the longest runs. Its worth grows once reversals have nothing left to mend.
#
# ## 4. Compile
#
# What is left is Python itself. It inspects every number before it adds it, and we still copy a whole list for each proposal, even one
# that is rejected. So we rearrange the loop: **decide first, and change the path only on acceptance**, in place. An array `where` keeps each
# city's position, which saves the search by `index`.
#
# The random numbers are drawn beforehand, in bulk. For that, solve the Metropolis test $u < e^{-\Delta E/T}$ for the rise: it passes when
# $\Delta E < -T \ln u$. That **threshold** can be computed before the rise is known.


# %%
def sweep(path, where, D, firsts, seconds, thresholds):
    for t in range(len(thresholds)):
        i, j = where[firsts[t]], where[seconds[t]]
        i, j = min(i, j) + 1, max(i, j)
        a, b, c, d = path[i - 1], path[i], path[j], path[(j + 1) % len(path)]
        if D[a, c] + D[b, d] - D[a, b] - D[c, d] < thresholds[t]:
            while i < j:
                path[i], path[j] = path[j], path[i]
                where[path[i]], where[path[j]] = i, j
                i, j = i + 1, j - 1


# %%
rng, m = np.random.default_rng(0), 100_000
firsts = rng.integers(n, size=m)
seconds = ranking[firsts, rng.integers(1, 7, size=m)]
thresholds = -exponential_schedule(0.05, 0.003, m) * np.log(rng.random(m))


def tour_by(loop):
    path = np.arange(n)
    loop(path, np.arange(n), D, firsts, seconds, thresholds)
    return path


# %% [markdown]
# This loop uses nothing but numbers and arrays, so the **numba** library can translate it into machine code. The course's `compiled` is numba's `njit`
# where that is installed, and otherwise leaves the function as it is. The first call pays for the translation, so we time the second.

# %% tags=["timing"]
fast_sweep = compiled(sweep)
print("The same tour:", np.array_equal(tour_by(sweep), tour_by(fast_sweep)))
for name, loop in [("Python", sweep), ("compiled", fast_sweep)]:
    took = timeit(lambda: tour_by(loop), number=1)
    print(f"{name:9} {took / len(thresholds) * 1e6:.3f} µs a proposal")

# %% [markdown]
# The same code gives the same tour, in a small fraction of the time. We compiled *last* on purpose: it speeds up a wasteful loop by a fixed
# factor, whereas the other steps gain more as the tour grows.
#
# ## When you cannot compile: many chains at once
#
# An annealer's steps must come one after another. But *separate runs*, called **chains**, are independent, and numpy can advance a thousand
# of them in each line. Below, `X` has one column for each chain, and `np.where` keeps the new or the old value, chain by chain.

# %%
from sa_course.problems.landscapes import QUARTIC_OPTIMUM, quartic


def many_chains(chains, temperatures):
    X = np.array([[2.0], [0.0]]).repeat(chains, axis=1)
    for T in temperatures:
        Y = X + rng.uniform(-1, 1, X.shape)
        X = np.where(quartic(Y) - quartic(X) < -T * np.log(rng.random(chains)), Y, X)
    return X


# %%
ends = many_chains(1000, exponential_schedule(30, 0.01, 2000))
arrived = abs(ends[0] - QUARTIC_OPTIMUM[0]) < 0.1
print(f"{arrived.mean():.1%} of 1,000 chains end at the bottom of the deep valley")

# %% tags=["timing"]
for chains in (1, 1000):
    took = timeit(lambda: many_chains(chains, np.ones(500)), number=1)
    print(f"{chains:4} chains: {took / 500 / chains * 1e6:.3f} µs a proposal")

# %% [markdown]
# A thousand runs cost only a few times as much as one. That is ideal for success rates, though it makes no single run any longer.
#
# ## All together: `solve_tsp`
#
# The course's `solve_tsp` has all four improvements. Its smallest unit of work is a **step**: cut one leg, and look for a move that shortens the tour.
# Do not study every line, but find the near neighbours, the four-edge difference and or-opt. `follower` gives the next city in
# the direction `way`, `world.reach` holds the distances to the neighbours, and this `reverse` is told the four cities, not positions.

# %%
from sa_course.solvers.kernel import propose, step

source(step)

# %% [markdown]
# ### A better proposal: kick, then quench
#
# A step only goes downhill. Stepping until nothing improves is a **quench**, as when hot steel is dropped in water, and it ends in a local minimum.
# So where is the annealing? One level up. The solver *kicks* the tour with a **double bridge**, which no single reversal or or-opt move can undo.

# %%
from sa_course.demos.lesson09 import show_best_of_both, show_double_bridge

show_double_bridge()

# %% [markdown]
# Then it quenches, stepping only from the cities whose legs have changed. Kick and quench together make **one proposal**: a jump from one local minimum
# to another. Metropolis judges it by the threshold $-T \ln u$, just as in our `sweep`, and a rejected proposal is undone from a journal of its reversals.

# %%
source(propose)

# %% [markdown]
# ### Keep the good patches
#
# On a large map, one run is lucky in the north and another in the south. Keeping the shorter *tour* throws away the other's luck.
# **Predict:** can two tours be combined into one that is shorter than both? We take the tour that our `sweep` made, and twice **reheat** it: warm
# it a little, and cool it to zero. The two results are coloured where they differ.


# %%
def reheated(seed):
    path, u = tour_by(fast_sweep), np.random.default_rng(seed).random(m)
    fast_sweep(path, np.argsort(path), D, firsts, seconds, -np.linspace(0.018, 0, m) * np.log(u))
    return path


show_best_of_both(cities, reheated(0), reheated(1))

# %% [markdown]
# They agree on most legs, and differ in separate **patches**. Where both tours enter and leave a patch by the same cities, either version fits, so we take the shorter. The result is never longer than either tour.
#
# So reheating can only gain. `solve_tsp` heats its tour, cools it to $T = 0$, and gives the best tour so far every patch that shortens it. Then it does so again,
# a little less hot each time. This is **thermal cycling**. The temperatures come from the distances between neighbours, so the unit does not matter.
#
# One temperature cannot suit both the streets of a town and the roads between towns. So the solver first merges near cities, until a third as many are left, and tours
# that sketch by the very same method. The sketch's tour is its start.
#
# None of this keeps lesson 03's detailed balance. For finding a short tour that does no harm, but do not sample with it.
#
# **Predict:** on 692 French towns, does ten times the effort give ten times the improvement?

# %%
from sa_course.demos.lesson09 import Effort

Effort()

# %% [markdown]
# **Move** the effort up, one stop at a time.
#
# **Explain:** the first ten steps a city remove most of the excess. After that, each factor of ten buys less than the one before, until
# the gain is no larger than the luck of a run. The last per cent costs more than all the rest.
#
# **Predict:** with a hundred times as many cities in the same country, how much longer is the tour?

# %%
from sa_course.demos.lesson09 import ManyCities

ManyCities()

# %% [markdown]
# **Move** the number of cities to the end.
#
# **Explain:** only about five times. More cities lie closer together, so the legs shrink. For evenly scattered cities the length grows as
# $\sqrt{n}$, and for real ones, which huddle, more slowly still. The solver gave every city the same 300 steps, so its work grew only about as fast as $n$.
#
# ## How good is it?
#
# Here is the parcel firm's whole list. `steps=` gives the same tour for the same seed, and `seconds=1` would set a time limit instead.

# %% tags=["timing"]
from time import perf_counter

from sa_course import load_cities

usa, began = load_cities("usa"), perf_counter()
route = solve_tsp(usa, steps=affordable(6_000_000), rng=0)
print(f"{len(usa):,} places in {perf_counter() - began:.1f} seconds")

# %%
plots.tour(plots.panels(width=9, height=4.6), usa, route.path)

# %% [markdown]
# We do not know the optimum, but we can put a floor under it. Remove one leg from any tour, and what is left is a *tree*: a network with no
# loop that joins every city. So no tour can be shorter than the shortest tree, which is easy to find. That is a **lower bound**.

# %%
from sa_course.problems.salesman import tree_bound

print(f"tour {round(route.length, -3):,.0f} km, lower bound {round(tree_bound(usa), -3):,.0f} km")

# %% [markdown]
# Most of that gap is the bound's fault, since a tree never has to come back. For a sharper test, take a case whose optimum we know. On a
# 50 × 50 lattice no leg is shorter than 1, and a tour with 2,500 legs of 1 exists.

# %% tags=["timing"]
lattice, started = rng.permutation([(x, y) for x in range(50) for y in range(50)]), perf_counter()
length = solve_tsp(lattice, steps=affordable(2_000_000), rng=0).length
print(f"{length / 2500 - 1:.1%} above the optimum, in {perf_counter() - started:.1f} seconds")

# %% [markdown]
# On TSPLIB, the standard collection of test problems, it usually finds the very optimum up to 200 cities, and on a few thousand it gets within half a per cent in about a second.
# Specialised programs do better still. **LKH** is no annealer: it chains many exchanges of legs into one move.
# If tours are your living, use it. What you have learnt here carries over to the problems for which no such program exists.
#
# ## Your own towns
#
# Make a spreadsheet with a row for each place, and the columns `name`, `latitude` and `longitude` (or `x` and `y`). Save it as CSV, drag it into JupyterLab's
# file list next to this notebook, and **put its name in the first line below**. Until you do, the cell tours lesson 08's example. It needs no other cell.
# (If JupyterLab objects that the file is not UTF-8, dismiss that: `read_cities` can read it.)

# %%
my_file = None  # for your own: my_file = "towns.csv"

from pathlib import Path
from textwrap import fill

import sa_course
from sa_course.demos.lesson08 import example_file
from sa_course.plots import plain

file = Path(my_file or example_file())
trip = sa_course.solve_tsp(sa_course.read_cities(file), rng=0)
trip.plot()
trip.to_csv(file.with_name(f"{file.stem}-route.csv"), semicolons=False)
legs = [f"{name} ({plain(leg, 4)}) → " for name, leg in zip(trip.names, trip.legs, strict=False)]
print(fill("".join(legs) + trip.cities.names[trip.stops[-1]], 100))

# %% [markdown]
# The star is the start, and the arrows give the direction. The list has each leg's length in brackets, in kilometres if you gave latitudes. Beside `towns.csv` you will now find
# `towns-route.csv`, with the same list for your spreadsheet. If yours writes 0,5 for a half, as in French or Spanish, put `semicolons=True`.
#
# A real journey often has fixed ends. Name them in the call to `solve_tsp`:
#
# | You want | Add |
# |---|---|
# | a round trip from the depot | `start="Puebla"` |
# | to start there, and finish anywhere | `start="Puebla", closed=False` |
# | to go from one place to another, through all the rest | `start="Tijuana", end="Cancún"` |
#
# These are distances as the crow flies. If you have driving times, save them as a square table with the names along the top and down the side, and give that file instead.
# The time from a row's place to a column's may differ from the way back, and `inf` forbids a leg. Reversing a stretch would then change every leg in it, so
# the solver ends with the moves that turn nothing round: the double bridge, and or-opt.
#
# ## Summary
#
# - Measure before and after each change: both the time of a proposal, and the number needed.
# - Compute the **difference**, not the energy. Decide first, and change the state only on acceptance.
# - Propose moves that have a chance. That is often worth more than any faster code.
# - Compile last. If you cannot, run many chains at once.
# - A proposal can be a whole kick and quench. Where a state has separate parts, keep the best of each.
#
# | Symbol | Meaning |
# |---|---|
# | $D(a, b)$ | the distance between the cities $a$ and $b$ |
# | `Proposal(state, delta)` | a move's new state, with its $\Delta E$ |
# | $-T \ln u$ | the threshold: the largest rise that passes |
# | `where` | each city's position in the path |
# | `solve_tsp(cities)` | a `Route`, with `.names`, `.legs`, `.length`, `.plot()` and `.to_csv(file)` |
#
# **Next:** write the differences yourself in [worksheet 09](../exercises/09_making_it_fast.ipynb). Then
# [lesson 10](10_hemlock_likelihood.ipynb) fits a model to data.
