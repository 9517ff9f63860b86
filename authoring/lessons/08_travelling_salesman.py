# %% [markdown]
# # 08 · The travelling salesman
#
# A van leaves the depot with 20 parcels, and must call at each address exactly once before it comes back. In which order?
# A drill that makes the holes in a circuit board faces the same question, and so does a telescope with a night's list of stars.
#
# The answer is no longer a list of numbers to nudge. It is an *order*. Yet the annealer hardly changes: it needs only a new
# energy and a new kind of step.
#
# **In this lesson (45 minutes) you will**
#
# | | Minutes |
# |---|---|
# | write a tour as a permutation, measure it and change it | 12 |
# | anneal it, and choose the temperatures from the problem | 15 |
# | measure what cooling, the move and keeping the best are each worth | 12 |
# | tour real cities, and your own | 6 |

# %%
import itertools
import math

import numpy as np

from sa_course import Energy, Fluctuation, Metropolis, anneal, exponential_schedule, plots

# %% [markdown]
# ## Cities, paths and tours
#
# A **city** is a point, and has a number: its row in an array. A **path** lists every city's number exactly once, in the
# order of the visits. Such a list is called a **permutation**. The **tour** follows the path and then returns to its start.

# %%
cities = np.random.default_rng(1).random((20, 2))
start = list(range(20))
plots.tour(plots.panels(), cities, start, "Twenty random cities, in numerical order")

# %% [markdown]
# Could we just try them all? There are $n!$ paths through $n$ cities. A tour is the same whichever of its $n$ cities comes
# first, and in both directions, which leaves $(n-1)!\,/\,2$ different tours.

# %%
for n in (5, 10, 20, 71):
    print(f"{n:2} cities: {math.factorial(n - 1) // 2:.4g} tours")

# %% [markdown]
# At a billion tours a second, our 20 cities would take two years, and 71 would outlast the stars.
#
# ## The energy: a tour's length
#
# With $c_0, \dots, c_{n-1}$ for the path, and $D(a, b)$ for the straight-line distance between two cities,
#
# $$E = D(c_0, c_1) + D(c_1, c_2) + \dots + D(c_{n-1}, c_0).$$
#
# Each term is one **leg**, and the last leg is the way home. Round a square of side 1, the length is 4. Across its diagonals it is more.

# %%
square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
print(f"{Energy([0, 1, 2, 3], square):.2f} and {Energy([0, 2, 1, 3], square):.2f}")

# %% [markdown]
# ## The move: reverse a stretch
#
# Adding a random number to a path would give nonsense. We need a change that leaves a permutation, and that changes the
# length only a little. `Fluctuation` reverses the stretch between two *positions* of the path, both included.

# %%
Fluctuation([0, 1, 2, 3, 4, 5, 6], 2, 5)

# %% [markdown]
# **Predict:** reversing four cities puts all four in new positions. How many *legs* of the tour change?

# %%
from sa_course.demos.lesson08 import OneReversal

OneReversal()

# %% [markdown]
# **Move** `i` and `j` until the crossing is gone. The numbers on the map are cities; their positions are in the list under it.
#
# **Explain:** inside the stretch, the van drives the same roads the other way, at the same cost. Only the two legs at its ends
# change, however long it is. And any crossing can be undone by one reversal, which always shortens the tour. (Reverse all the cities, or all but one,
# and nothing changes: it is the same tour backwards.) Because it exchanges two legs, the literature calls this move **2-opt**.
#
# ## The loop
#
# We cool a little after every proposal, by the law $T = T_0\,e^{-t/\tau}$ of lesson 02. Here $t$ counts proposals, and every
# $\tau$ of them divide the temperature by $e \approx 2.72$. The run ends at $T_\text{min}$, after
# $\tau \ln(T_0 / T_\text{min})$ proposals.


# %%
def decay(T0, Tmin, tau):
    t = np.arange(math.ceil(tau * math.log(T0 / Tmin)))
    return T0 * np.exp(-t / tau)


# %% [markdown]
# One step of the search draws two positions, reverses the stretch between them, and asks `Metropolis`.

# %%
rng = np.random.default_rng(0)
i, j = rng.integers(len(start), size=2)
candidate = Fluctuation(start, i, j)
E_old, E_new = Energy(start, cities), Energy(candidate, cities)
print(f"{E_old:.2f} → {E_new:.2f}, accepted: {Metropolis(E_new, E_old, T=10, rng=rng)}")

# %% [markdown]
# In the worksheet you will put that in a loop. Here we let `anneal` do the looping: it takes a start, an energy, a move and
# one temperature for each proposal.


# %%
def reversal(path, rng):
    i, j = rng.integers(len(path), size=2)
    return Fluctuation(path, i, j)


def anneal_tour(cities, temperatures, move=reversal, seed=0):
    path = list(range(len(cities)))
    return anneal(path, lambda path: Energy(path, cities), move, temperatures, rng=seed)


# %%
run = anneal_tour(cities, decay(T0=10, Tmin=0.01, tau=10_000))
left, right = plots.panels(2)
plots.tour(left, cities, start, f"Start: {run.start_energy:.3f}")
plots.tour(right, cities, run.best, f"Best: {run.best_energy:.3f}")

# %% [markdown]
# Nobody told it to avoid crossings. They went because they are long.
#
# Here is a second run that starts ten times hotter, ends ten times colder, and cools twice as fast.

# %%
second = anneal_tour(cities, decay(T0=100, Tmin=0.001, tau=5000))
left, right = plots.panels(2)
for result, name in [(run, "First run"), (second, "Second run")]:
    plots.trace(left, result.energies, "Tour length", label=name)
    plots.trace(right, result.temperatures, "Temperature", label=name)
left.set(title=f"Best: {run.best_energy:.3f} and {second.best_energy:.3f}")
right.set(yscale="log")
plots.legend(right)

# %% [markdown]
# On a logarithmic axis, exponential cooling is a straight line. Both runs end at the same length, and both spend their first
# 20,000 proposals getting nowhere. Why?
#
# ## Where the work is done
#
# **Predict:** in this run on 50 cities, $T$ falls from 10 to 0.001. Does the tour shorten steadily all the way?

# %%
from sa_course.demos.lesson08 import WatchTour

WatchTour()

# %% [markdown]
# **Move** the slider from end to end, or press Play, and note the temperatures between which the picture changes character.
#
# **Explain:** above $T \approx 1$ almost every reversal passes, and the tour is merely shuffled. Below $T \approx 0.01$ almost
# none does, and it is frozen. Everything happens in between, where $T$ is comparable to the change that one reversal makes.
# We can measure that change before any annealing.

# %%
changes = [Energy(reversal(start, rng), cities) - Energy(start, cities) for _ in range(1000)]
print(f"typical |ΔE| = {np.mean(np.abs(changes)):.2f}")

# %% [markdown]
# So **$T_0$ should be about the size of a typical $\Delta E$**, a few tenths here. That is lesson 04's rule again, where a few times hotter
# was the safe choice. Starting at 10 or 100 does no harm to the
# tour, but wastes time.
#
# **Predict:** which will lengthen the final tour more: lowering $T_0$ from 10 to 0.3, or $\tau$ from 10,000 to 100?

# %%
from sa_course.demos.lesson08 import TuneTour

TuneTour()

# %% [markdown]
# **Move** each in turn, and read the number of proposals. Then raise $T_\text{min}$ to 0.1, and try more cities.
#
# **Explain:** a lower $T_0$ only cuts the idle start: the lengths differ by no more than the luck of a run. But $\tau$ sets the time spent at *every* temperature, the useful ones
# included, so it trades time for quality, and more cities need more of it. With $T_\text{min}$ too high, the run stops before
# the tour has frozen.
#
# ## What is each ingredient worth?
#
# ### Cooling
#
# Lesson 05's quartic was too easy to show that cooling helps. Fifty cities are not. Each method below gets the same 40,000
# proposals and the same 12 seeds. (`quick_reversal` is our `reversal` made faster, by a trick that lesson 09 explains.)

# %%
from sa_course.problems.salesman import quick_reversal

fifty = np.random.default_rng(1).random((50, 2))
methods = {"cooling": exponential_schedule(0.2, 0.005, 40_000), "greedy": [0] * 40_000}
methods |= {f"T = {T}": [T] * 40_000 for T in (0.01, 0.03, 0.1)}

# %%
ax, move = plots.panels(), quick_reversal(fifty)
for name, temperatures in methods.items():
    lengths = [anneal_tour(fifty, temperatures, move, seed).best_energy for seed in range(12)]
    ax.plot([name] * 12, lengths, "o", alpha=0.5, color=plots.BLUE)
    print(f"{name:9} mean length {np.mean(lengths):.2f}")
plots.label(ax, "Method", "Best length in each run")

# %% [markdown]
# Greedy descent sticks at the first tour that no single reversal improves. A fixed temperature that is too warm never settles,
# and one that is too cold is nearly greedy. The best fixed temperature comes close, but you would have to find it first.
# Cooling passes through it without being told where it is.
#
# ### The move
#
# Swapping two cities looks like a smaller change than reversing a whole stretch. **Predict:** is it a better move?


# %%
def swap(path, rng):
    i, j = rng.integers(len(path), size=2)
    new = list(path)
    new[i], new[j] = path[j], path[i]
    return new


# %%
schedule = exponential_schedule(0.3, 0.01, 6000)
for move in (reversal, swap):
    lengths = [anneal_tour(fifty, schedule, move, seed).best_energy for seed in range(8)]
    print(f"{move.__name__:9} lengths from {min(lengths):.2f} to {max(lengths):.2f}")

# %% [markdown]
# The worst run with reversals beats the best with swaps. A swap changes four legs where a reversal changes two, and it cannot
# undo a crossing in one step. What counts as a small move is a small change of *energy*. Choosing the move often matters more
# than any tuning.
#
# ### Keeping the best
#
# It is tempting to report the tour on which the run ends. If the run ends warm, that is a mistake. These runs, on our 20
# cities, stop at $T = 0.1$.

# %%
quick = quick_reversal(cities)
warm = [anneal_tour(cities, decay(1, 0.1, 5000), quick, seed) for seed in range(12)]
print(f"mean last length {np.mean([result.energies[-1] for result in warm]):.2f}")
print(f"mean best length {np.mean([result.best_energy for result in warm]):.2f}")

# %% [markdown]
# ### Is it the optimum?
#
# Annealing never *proves* that. With nine cities we can check, by fixing city 0 and trying every order of the rest.

# %%
nine = cities[:9]
optimum = min(Energy([0, *rest], nine) for rest in itertools.permutations(range(1, 9)))
found = [anneal_tour(nine, decay(0.5, 0.01, 250), seed=seed).best_energy for seed in range(20)]
print(f"optimum {optimum:.4f}, found by {np.isclose(found, optimum).sum()} of 20 runs")

# %% [markdown]
# Each run tried fewer than 1,000 of the 20,160 tours.
#
# ## Real cities
#
# `load_cities` has `"europe"`, `"france"`, `"mexico"` and `"usa"`, largest places first (data from GeoNames, CC BY 4.0).
# They know that the Earth is round, so `Energy` gives kilometres as the crow flies. The temperatures must be in kilometres too.

# %%
from sa_course import load_cities

towns = load_cities("france").take(range(80))
trip = anneal_tour(towns, exponential_schedule(200, 2, 200_000), quick_reversal(towns))
plots.tour(plots.panels(height=4.5), towns, trip.best, f"80 towns: {trip.best_energy:,.0f} km")

# %% [markdown]
# ### Your own
#
# Save a spreadsheet as CSV, with a row for each town and the columns `name`, `latitude` and `longitude` (or `x` and `y`). Drag it into
# JupyterLab's file list, next to this notebook, and put its name in the cell below. Until you do, it reads an example of 60 Mexican towns.

# %%
from sa_course import read_cities
from sa_course.demos.lesson08 import example_file

mine = read_cities(example_file())  # for your own: read_cities("towns.csv")
mine

# %% [markdown]
# Your towns may be metres apart, or continents, so no temperatures that we wrote here could suit them. Given `None` in their place, `anneal` measures them
# from the rises that it meets, as in lesson 04, and cools ever more slowly for as long as that pays. A `Route` draws the result, and with up to 80 towns
# it writes each name that has room.

# %%
from sa_course.solvers.route import Route

drive = anneal_tour(mine, None, quick_reversal(mine))
print(" → ".join(mine.names[city] for city in drive.best), "and back")
Route(np.array(drive.best), mine, closed=True, steps=drive.proposals).plot()

# %% [markdown]
# ## Summary
#
# - A state can be anything, a permutation included. Supply an energy and a move, and the annealer stays the same.
# - A good move changes the energy little. A reversal changes only two legs.
# - Set $T_0$ near a typical $\Delta E$, and $T_\text{min}$ low enough to freeze. Then $\tau$ trades time for quality.
# - At equal effort, cooling beats greedy descent, and spares you the search for the one good fixed temperature.
#
# | Symbol | Meaning |
# |---|---|
# | $c_0, c_1, \dots$, `path` | the order of the visits |
# | $E$, $\Delta E$ | the closed tour's length, and its change in one move |
# | $T_0$, $T_\text{min}$ | the first and the last temperature, in the unit of $E$ |
# | $\tau$ | the number of proposals in which $T$ falls by a factor of $e$ |
#
# **Next:** write `Energy`, `Fluctuation` and the loop in [worksheet 08](../exercises/08_travelling_salesman.ipynb). Then
# [lesson 09](09_making_it_fast.ipynb) takes you from 80 cities to thousands.
