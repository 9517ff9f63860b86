# %% [markdown]
# # 11 · Beyond parameters
#
# Lesson 01's ecologist had four kinds of question, and we can now fit a curve. Three are left on her desk. Four plants share a meadow: how much
# of each will there be once it settles? A trust has money for a bird reserve: which fields should it buy? And her notebook
# says which insects visit which flowers: do they fall into groups?
#
# The answers are a list of abundances, a map, and a set of labels. One function, `anneal`, finds all three. Each time we ask
# the same things: what is the **state**, what is its **energy**, what is a small **move**, and how can we **check** the result?
#
# **In this lesson (70 minutes, in two sittings) you will**
#
# | | Minutes |
# |---|---|
# | find an equilibrium, and see a plausible energy find the wrong one | 15 |
# | design a reserve that meets every target, and compare it with the proven best | 25 |
# | *second sitting:* find the modules of a network, and ask whether they are real | 25 |
# | load a network of your own | 5 |

# %%
import numpy as np

from sa_course import anneal, exponential_schedule, plots

# %% [markdown]
# ## The equilibrium of a community
#
# In the **Lotka–Volterra** model, the abundance $N_i$ of species $i$ changes at the rate
#
# $$\frac{dN_i}{dt} = N_i \Big( r_i - \sum_j A_{ij} N_j \Big).$$
#
# The bracket is its **growth per head**. Alone and rare, it grows at $r_i$. Each species $j$, itself included, slows it by
# $A_{ij} N_j$. In numpy all four brackets are `r - A @ N`. An **equilibrium** is a state in which nothing changes.
#
# Our meadow is invented, with abundances in tonnes a hectare. Setting the brackets to zero gives linear equations, so here we
# can know the answer first. That makes it a good test.
# %%
from sa_course.problems.community import meadow

r, A = meadow()
exact = np.linalg.solve(A, r)
print(exact.round(3))

# %% [markdown]
# ### The move: steps of every size
#
# The state is the array `N`. To get near the answer we need steps of about 1, and to pin down its last decimals, far smaller
# ones. Instead of choosing, draw the *exponent* of the size at random, so that every power of ten gets an equal share of the
# proposals. Such a draw is called **log-uniform**. `np.abs` keeps abundances from going negative.


# %%
def any_size_step(N, rng):
    size = 10 ** rng.uniform(-6, 0)
    return np.abs(N + size * rng.standard_normal(len(N)))


def settle(energy, move=any_size_step, T_last=1e-10, seed=0):
    return anneal(np.ones(4), energy, move, exponential_schedule(1, T_last, 5000), rng=seed)


# %% [markdown]
# ### The energy: be careful what you ask for
#
# We want every $dN_i/dt$ to be zero, so let us minimise the sum of their squares, as lesson 05 did for equations.
# **Predict:** will every run find the abundances above?


# %%
def total_change(N):
    return np.sum((N * (r - A @ N)) ** 2)


for seed in range(5):
    run = settle(total_change, seed=seed)
    print(run.best.round(3), f"energy {run.best_energy:.6f}")

# %% [markdown]
# Every run reaches an energy of zero, and most have killed a species to get there. The annealer is not wrong: a population of
# zero does not change. It answered the question that we asked. We meant the equilibrium in which all four *coexist*, so drop
# the factor $N_i$, and ask for zero growth per head.


# %%
def imbalance(N):
    return np.sum((r - A @ N) ** 2)


misses = [np.abs(settle(imbalance, seed=seed).best - exact).max() for seed in range(10)]
print(f"within 0.001 in every species: {sum(miss < 0.001 for miss in misses)} of 10 runs")

# %% [markdown]
# Why cool as far as $10^{-10}$? At the temperature $T$, the energy wanders about $T$ above its minimum. This energy is a
# *square*, so the abundances wander by about $\sqrt{T}$. Each extra decimal costs a factor of 100 in temperature, and needs steps
# ten times finer. Take away either, and progress stops.


# %%
def fixed_step(N, rng):
    return np.abs(N + 0.1 * rng.standard_normal(len(N)))


runs = {"Steps of 0.1": settle(imbalance, fixed_step), "Any size": settle(imbalance)}
runs["Any size, to T = 0.001"] = settle(imbalance, T_last=0.001)

# %%
ax = plots.panels(width=7)
for name, run in runs.items():
    plots.trace(ax, run.energies, "Imbalance", label=name)
ax.set_yscale("log")
plots.legend(ax)

# %% [markdown]
# For this model, use `np.linalg.solve`. Annealing earns its place when growth is not linear, as in the worksheet. Either way,
# an equilibrium need not be *stable*: whether a meadow returns to it is another question.
#
# ## A nature reserve
#
# Here is a simulated valley of 20 × 20 cells. Each has a cost, and holds some nests of five species of bird. The trust's
# **target** is to protect 40% of the nests of each.

# %%
from sa_course.demos.lesson11 import region_maps, reserve_map
from sa_course.problems.reserve import design_reserve, exact_reserve, simulated_region

region = simulated_region(share=0.4, fence=2)
region_maps(region)

# %% [markdown]
# The state is a map, `chosen`, with `True` for each protected cell. There are $2^{400}$ such maps. Scattered cells are hard to
# look after, so we also pay $b$ for each side of a cell on the reserve's outline, as if fencing it. A missed target is fined. Unlike lesson 06's,
# this fine is not squared, so a large enough weight stops all cheating.
#
# $$E = \underbrace{\text{cost of the land} + b \times \text{length of the fence}}_{\text{price}}
# \;+\; \underbrace{\sum_i w_i \times \text{nests that species } i \text{ lacks}}_{\text{fine}}$$
#
# A first attempt takes a few lines. It fines 8 for each missing nest, and its move flips one cell, anywhere. Given only
# a number of `steps`, `anneal` measures its own temperatures.


# %%
def fined_price(chosen, w=8):
    return region.price(chosen) + w * region.missing(chosen).sum()


def flip(chosen, rng):
    new = chosen.copy()
    new.flat[rng.integers(new.size)] ^= True  # True becomes False, and False becomes True
    return new


# %%
everything = np.ones((20, 20), dtype=bool)
first = anneal(everything, fined_price, flip, steps=10_000, rng=0).best
print(f"price {region.price(first):.0f}, nests missing {region.missing(first)}")

# %% [markdown]
# ### The lowest energy may not be an answer
#
# Every target is met. But a high fine is a wall, which makes it hard to get from one good map to another. **Predict:** what happens with a low one?

# %%
cheap = anneal(
    everything, lambda chosen: fined_price(chosen, w=0.5), flip, steps=10_000, rng=0
).best
print(f"price {region.price(cheap):.0f}, nests missing {region.missing(cheap)}")

# %% [markdown]
# It is cheaper because it cheats: paying the fine costs less than buying the land. The trust cannot use this map, and the energy
# alone would never tell you. **Check the constraints on whatever comes back.**
#
# The course's `design_reserve` improves on our attempt in four ways.
#
# - It sets each species' fine near what one more of its nests would cost, so the search can cross a target and come back.
# - It keeps the cheapest map that meets *every* target, apart from the state of lowest energy.
# - Most flips make a hole or an island, and are rejected. So it picks cells beside the fence, and usually drops one and adds
#   another in one move, as a shopper trades one item for another.
# - A flip changes only one cell's cost, its nests and four sides. So the state carries running totals, and the move returns
#   `Proposal(new, delta)`: the new state with its energy difference, which is lesson 09's trick. `anneal` then need not call the energy.

# %%
reserve = design_reserve(region, rng=0)
reserve

# %% [markdown]
# ### Is it the best?
#
# The price and the targets are linear in 400 yes-or-no unknowns, given one more for each pair of neighbours. That is lesson 07's
# linear program with whole numbers, and `scipy.optimize.milp` can prove its optimum. `exact_reserve` sets it up for us.

# %% tags=["timing"]
proven = exact_reserve(region)

# %%
left, middle, right = plots.panels(3, height=3.2)
reserve_map(left, region, first, f"First attempt: {region.price(first):.0f}")
reserve_map(middle, region, reserve.chosen, f"design_reserve: {reserve.price:.0f}")
reserve_map(right, region, proven, f"milp: {region.price(proven):.0f}")

# %% [markdown]
# Green is protected, and darker grey is dearer land. This run is within 1% of the proven price, and many other seeds match it.
# How much of that is owed to cooling? Here are shorter runs, against greedy descent with
# the same start, the same move and as many proposals.

# %%
for name, options in {"cooling": {}, "greedy": {"temperatures": [0] * 20_000}}.items():
    prices = [design_reserve(region, proposals=20_000, rng=i, **options).price for i in range(5)]
    gaps = 100 * (np.array(prices) / region.price(proven) - 1)
    print(f"{name:8} {gaps.mean():.1f}% above the optimum on average, {gaps.max():.1f}% at worst")

# %% [markdown]
# A good move gets most of the way. Cooling needs time: it adds little to runs this short, and more to the one above, which is five times as long. When `milp` finishes, prefer it: it gives a proof.
# Annealing takes over when the map is too large for it, or the energy is not linear.
#
# **Predict:** with free fencing, the reserve below is scattered. If fence costs more, will the trust spend more on *land*, or less?

# %%
from sa_course.demos.lesson11 import DesignReserve

DesignReserve()

# %% [markdown]
# **Move** the price of fence from 0 to 4, and read the cost of the land and the length of the fence. Then move the target.
#
# **Explain:** to shorten the fence, the reserve gives up outlying bargains and takes in dearer cells, so the land costs more.
# No algorithm can choose $b$ for you: it says how much compactness is *worth*. Notice too that some bars always end right on the target.
# The annealer buys what you asked for, with no margin of safety. The others are higher only because they share that land.
#
# ---
# **This is a good place for a break, and for exercises 1 to 4 of [the worksheet](../exercises/11_beyond_parameters.ipynb).**
#
# ## Second sitting: modules in a network
#
# An **interaction matrix** has a row for each plant and a column for each pollinator. $V_{ij}$ is 1 if pollinator $j$ visits plant
# $i$: a **link**. A **module** is a group of plants and pollinators that mostly deal with each other. We simulate a network with
# five modules *planted* in it, let a fifth of the links stray between them, and shuffle the rows and columns.

# %%
import numpy as np

from sa_course import anneal, exponential_schedule, plots
from sa_course.demos.lesson11 import module_map
from sa_course.problems.modules import ModuleSearch, find_modules, modularity, planted_network

links, plants, pollinators = planted_network(between=0.2)
ax = plots.panels(height=3)
ax.imshow(links, cmap="Greys")
plots.label(ax, "Pollinator", "Plant", title=f"{links.sum()} links. Can you see five modules?")

# %% [markdown]
# ### The energy: more links than chance
#
# The state gives each species a label, the number of its module. Why not just count the links within modules? Because one
# module that holds everyone would win. We must count the links *beyond what chance would give*.
#
# Say that plant $i$ has $\text{row}_i$ links, pollinator $j$ has $\text{col}_j$, and there are $m$ in all. If links were dealt at random, that pair
# would expect $\text{row}_i\,\text{col}_j / m$ of them. **Barber's modularity** adds up the surplus over the pairs that share a module:
#
# $$Q = \frac{1}{m} \sum_{i,\,j \text{ in one module}} \Big( V_{ij} - \frac{\text{row}_i\,\text{col}_j}{m} \Big).$$

# %%
print(f"all in one module: Q = {abs(modularity(links, [0] * 30, [0] * 40)):.3f}")
print(f"planted modules:   Q = {modularity(links, plants, pollinators):.3f}")

# %% [markdown]
# Higher is better, so the energy is $-Q$. We need not say how many modules there are: a label that nobody takes costs nothing.
#
# ### The move: anneal only what you must
#
# The obvious move relabels any one species. But a plant that leaves a module leaves its visitors behind, so $Q$ falls, even
# when moving them all would raise it.
#
# Look at the formula again. Once the plants have their labels, the pollinators do not affect each other: each can simply
# take the module that adds most to $Q$. So we anneal the 30 plants alone, and the 40 pollinators follow at once. The state keeps
# a table, `gains`, of what each pollinator would add in each module. Moving one plant changes just two of its rows.
# In the code, the first lines only draw a plant `i` and its `new` module; `surplus[i]` is its row of the terms in $Q$.

# %%
from sa_course.demos import source

source(ModuleSearch.move)

# %% [markdown]
# **Predict:** if 80% of the links stray, the planted modules are no better than chance, and their $Q$ is about zero. What $Q$
# will the annealer find?

# %%
from sa_course.demos.lesson11 import SortMatrix

SortMatrix()

# %% [markdown]
# **Move** through the run, or press Play. Rows and columns are sorted by their current module. Then raise the links
# between modules to 80%.
#
# **Explain:** small groups merge as the run cools, until five large blocks stand on the diagonal. But blocks appear in the random
# network too, with $Q$ well above zero. Among so many groupings, some fit the noise. **An optimiser always finds something.**
#
# ### Is it real?
#
# Two checks. First, does the search do as well as the planted modules? Here is the demo's steady cooling, beside
# greedy descent.

# %%
search, steady = ModuleSearch(links), exponential_schedule(5e-3, 5e-4, 20_000)
for name, heat in (("cooling", steady), ("greedy", 0 * steady)):
    tries = [anneal(search.start, search.energy, search.move, heat, rng=seed) for seed in range(5)]
    print(f"{name:8}", np.round([-run.best_energy for run in tries], 3))

# %% [markdown]
# Greedy descent often sticks with a module cut in two. Each half holds on to its plants, so no single move can join them.
# With cooling that is rarer. The course's `find_modules` measures its own temperatures, and at the end joins any two modules if that raises $Q$.
#
# Second, is $Q$ higher than in a network with no modules? Shuffle each row, so that every plant keeps its number of links but
# gets random visitors, and search again. This check needs no planted answer, so it works on real data.

# %%
shuffled = np.random.default_rng(0).permuted(links, axis=1)
found, noise = find_modules(links, rng=0), find_modules(shuffled, rng=0)
left, right = plots.panels(2, height=3.2)
module_map(left, links, found.plants, found.pollinators)
module_map(right, shuffled, noise.plants, noise.pollinators)

# %% [markdown]
# The network, on the left, is well ahead of its shuffle, on the right. For a study, shuffle a hundred times, and report where
# your $Q$ falls among theirs.
#
# ### Your own
#
# Save your matrix as CSV, with the pollinators' names along the top and the plants' down the first column. Write 0 for no link.
# Hosts and parasites will do as well. To show the format, this cell writes a small invented one first.

# %%
import tempfile
from pathlib import Path

from sa_course import read_network

rows = """plant,bumblebee,hoverfly,honeybee,beetle
clover,12,0,7,0
yarrow,0,9,1,4
foxglove,8,0,0,0
hogweed,0,6,0,11
wood sage,0,0,0,0"""
example = Path(tempfile.mkdtemp()) / "visits.csv"
_ = example.write_text(rows, encoding="utf-8")

# %%
network = read_network(example)  # for your own: read_network("visits.csv")
network

# %%
modules = find_modules(network.links > 0, rng=0)  # leave out "> 0" to weigh links by their counts
print(modules)
flowers, insects = np.array(network.plants), np.array(network.pollinators)
for label in range(modules.plants.max() + 1):
    print(", ".join(flowers[modules.plants == label]), end=" with ")
    print(", ".join(insects[modules.pollinators == label]))

# %% [markdown]
# A species with no links belongs to no module, and gets the label −1. A larger network gets more proposals. The picture sorts your matrix by module,
# and names the species if there are up to 40 of a kind.

# %%
print("Set apart:", ", ".join([*flowers[modules.plants < 0], *insects[modules.pollinators < 0]]))
down, across = np.argsort(modules.plants), np.argsort(modules.pollinators)
together = np.equal.outer(modules.plants, modules.pollinators) & (modules.pollinators >= 0)
linked, ax = network.links > 0, plots.panels(height=3.5 + min(len(flowers), 40) / 8)
ax.imshow(together[down][:, across], cmap="Blues", vmin=0, vmax=5, aspect="auto")
for kind, cells in {
    "within a module": linked & together,
    "between two": linked & ~together,
}.items():
    y, x = np.nonzero(cells[down][:, across])
    ax.plot(x, y, "s", markersize=min(10, 200 / max(linked.shape)), label=f"link {kind}")
if max(linked.shape) <= 40:
    ax.set_yticks(range(len(flowers)), flowers[down])
    ax.set_xticks(range(len(insects)), insects[across], rotation=90)
ax.grid(False)
plots.label(ax, "Pollinators", "Plants")
plots.legend(ax)

# %% [markdown]
# ## Summary
#
# | | State | Energy | Move | Checked against |
# |---|---|---|---|---|
# | Equilibrium | abundances | squared growth per head | a step of any size | a linear solve |
# | Reserve | a yes-or-no map | price plus fine | trade cells at the fence | `milp` |
# | Modules | labels | $-Q$ | relabel one plant | planted modules, and shuffles |
#
# - The annealer minimises what you wrote, not what you meant. Look at the state, not only at its energy.
# - With a fine, keep the best state that breaks no rule.
# - If part of the state can be worked out from the rest, anneal only the rest.
# - Test on a case whose answer you know, and on one that has none.
#
# | Symbol | Meaning |
# |---|---|
# | $N_i$, $r_i$, $A_{ij}$ | an abundance, its growth when rare, and how much species $j$ slows it |
# | $b$, $w_i$ | the price of one side of fence, and the fine for one missing nest of species $i$ |
# | $V_{ij}$, $\text{row}_i$, $\text{col}_j$, $m$ | a link; the sums of its row, of its column, and of the matrix |
# | $Q$ | modularity: the share of links within modules, minus the share expected by chance |
#
# **Next:** write energies and moves of your own in [worksheet 11](../exercises/11_beyond_parameters.ipynb). Then
# [lesson 12](12_debugging_and_choosing.ipynb) shows what to do when a run goes wrong.
