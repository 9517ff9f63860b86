# %% [markdown]
# # 07 · Transport: a move that cannot break the rules
#
# It is five in the morning. A dairy has pallets of milk in four depots, and seven shops are waiting for them. Each shop would
# like to be served from the nearest depot, but that depot may run out. Who should send how much to whom?
#
# Lesson 06 dealt with constraints by rejecting the proposals that broke them. Here that fails completely. The cure is a
# better move, and it is the most useful idea in this course for problems with many rules.
#
# **In this lesson (50 minutes) you will**
#
# | | Minutes |
# |---|---|
# | state the transport problem, and build a first feasible plan | 12 |
# | watch rejection fail, and design a move that is always feasible | 15 |
# | anneal the plan, and draw its flows | 8 |
# | compare with an exact solver, and learn when to use which | 10 |
# | solve a problem of your own, with closed routes | 5 |

# %%
import numpy as np

from sa_course import RecuitC, anneal, plots
from sa_course.problems.transport import Transport, canneries, north_west, random_transport, shift

# %% [markdown]
# ## Depots and clients
#
# We simulate the dairy. `random_transport` scatters $n$ depots and $m$ clients over a square of 100 km. It draws a whole-number
# **demand** $D_j$ for each client $j$, and then a **supply** $Q_i$ for each depot $i$.

# %%
n, m = 4, 7
problem, depots, clients = random_transport(n, m, rng=3)
supply, demand = problem.supply, problem.demand[:m]  # one more entry is explained below
print(f"supply {supply.tolist()}, total {supply.sum()}")
print(f"demand {demand.tolist()}, total {demand.sum()}")

# %%
plots.depot_map(plots.panels(height=4.8), depots, clients)

# %% [markdown]
# The squares A to D are the depots, and the discs are the clients. (Close neighbours are drawn a little apart.) **Total supply must cover total demand**, or there is no
# answer at all. Two lists drawn independently would often fail that test, so the supplies are drawn to add up to a fifth more
# than the demands.
#
# Sending one pallet from depot $i$ to client $j$ costs $c_{ij}$, the distance between them. The table has a row for each depot.
# From here on we work with such tables, so here is the numpy for them.
#
# | For a table `t` | Gives |
# |---|---|
# | `t[i, j]`, or `t[cell]` with `cell = (i, j)` | the entry in row `i` and column `j` |
# | `t[:, :7]` | every row, and the first seven columns |
# | `t.sum(axis=1)`, `t.sum(axis=0)` | the total of each row, and of each column |
# | `t @ x` | for each row, the sum of its entries times those of `x` |

# %%
costs = problem.costs[:, :m]
print(costs.round().astype(int))

# %% [markdown]
# ## The problem, with inequalities
#
# A **plan** is a table of the same shape. Its cell $x_{ij}$ is the number of pallets on the **route** from $i$ to $j$. We minimise
# the cost, in pallet-kilometres,
#
# $$E = \sum_{i} \sum_{j} c_{ij}\,x_{ij},$$
#
# under three kinds of constraint.
#
# | In words | As a formula | In the table |
# |---|---|---|
# | No depot sends more than it has. | $\sum_j x_{ij} \le Q_i$ | the total of a row |
# | Every client gets at least its demand. | $\sum_i x_{ij} \ge D_j$ | the total of a column |
# | Nothing travels backwards. | $x_{ij} \ge 0$ | each cell |
#
# Although the second says "at least", no client gets too much, because a needless pallet only adds to the cost.
#
# ## A first plan: the north-west corner
#
# We need a feasible start, and it need not be a good one. Begin in the top left cell of the table, its north-west corner.
#
# 1. Ship as much as you can: the smaller of what the depot has left and what the client still needs.
# 2. If the client is now satisfied, move one cell right. If the depot is empty, move one cell down.
# 3. Repeat until every client is satisfied.
#
# Depot A has 59 pallets and client 0 needs 48, so the first cell is 48. **Predict** the next two before you look.

# %%
corner = north_west(supply, demand)
print(corner)

# %% [markdown]
# A's last 11 pallets go to client 1, who needs 22 and gets the rest from B. The filled cells form a staircase. The rule never
# looks at a cost, and the map shows it. A wider line carries more pallets. (The lines are bent only to keep them apart.)

# %%
cost = np.sum(costs * corner)
ax = plots.panels(height=4.8)
plots.flow_map(ax, depots, clients, corner, f"North-west corner: {cost:,.0f} pallet-km")

# %% [markdown]
# ## Rejection fails
#
# This looks like a job for `RecuitC`. It wants a flat vector, so we lay the 28 cells in a row with `ravel`, and fold them back
# with `reshape`. There are 4 + 7 + 28 constraints. We even allow fractions of a pallet.


# %%
def J(X):
    return np.sum(costs * X.reshape(n, m))


def G(X):
    plan = X.reshape(n, m)
    return np.concatenate([plan.sum(axis=1) - supply, demand - plan.sum(axis=0), -X])


# %% [markdown]
# **Predict:** how many of 5,000 proposals will be accepted? Would smaller steps help?

# %%
for Ampli in (1, 0.001):
    Xopt, L = RecuitC(corner.ravel(), 100, 1, Ampli, 50, 100, J=J, G=G, rng=0)
    print(f"Ampli = {Ampli}: {len(L) - 1} accepted")

# %% [markdown]
# Not one. The plan has 18 empty cells, and a step of any size makes each of them negative half the time. So all 18 survive only
# once in $2^{18} = 262{,}144$ proposals. On top of that, three depots are already sending all that they have, and all seven
# clients get the bare minimum.
#
# A better start would not help for long. Good plans leave most routes empty and deliver nothing extra, so they too have walls on
# almost every side. The fault is in the move: it changes the cells **independently**, when the rules tie them together.
#
# ## A move that is always feasible
#
# First make the rules simpler. Invent a **dummy client**, who takes all the spare supply at no cost: those pallets just stay in
# their depots. Now every row and every column must have an *exact* total. `problem` keeps the dummy as its last column.

# %%
start = problem.start()
print(start)
print("rows", start.sum(axis=1).tolist(), " columns", start.sum(axis=0).tolist())

# %% [markdown]
# What change keeps all twelve totals? Suppose that depot C sends one pallet fewer to client 5.
#
# - C now has a pallet over, so it sends one more to client 6.
# - Client 6 now has one too many, so D sends it one fewer.
# - D now has a pallet over, and client 5 is one short. So D sends one more to client 5.
#
# The books balance. The four cells are the corners of a rectangle, with signs that alternate: a **four-cell cycle**.
# `shift` takes a plan, the two cells that go down, each as (row, column), and an amount. Rows count from 0, so C is row 2.

# %%
print(shift(start, (2, 5), (3, 6), 1) - start)

# %% [markdown]
# **Predict:** the two cells that go down hold 27 and 31 pallets. How many can we shift? And how many should we?

# %%
from sa_course.demos.lesson07 import FourCells

FourCells()

# %% [markdown]
# **Move** the slider from end to end, and watch the totals and the cost.
#
# **Explain:** the totals never change. The only limit is that no cell may go below zero, so we can shift the smaller of the two,
# 27. Every pallet shifted changes the cost by the same amount, here a saving of 76 pallet-km. So if the first one is worth shifting, they
# all are: **shift the largest amount that the cycle allows**.
#
# Our move draws two cells that are in use, and does just that. `np.argwhere(plan)` lists the cells that are not zero. If the two
# share a row or a column, the changes cancel and the plan stays as it is, which does no harm.


# %%
def two_cells(plan, rng):
    used = np.argwhere(plan)
    return [tuple(used[pick]) for pick in rng.integers(len(used), size=2)]


def cycle_move(plan, rng):
    first, second = two_cells(plan, rng)
    return shift(plan, first, second, min(plan[first], plan[second]))


# %% [markdown]
# Test a move before you anneal with it. Apply it thousands of times with no judging at all, and see whether a rule ever breaks.

# %%
rng, plans = np.random.default_rng(0), [start]
for _ in range(5000):
    plans.append(cycle_move(plans[-1], rng))
print(sum(problem.feasible(plan) for plan in plans[1:]), "of 5000 are feasible")

# %% [markdown]
# The quantities stay whole numbers too, without our asking. There is no `G`, no tolerance and no penalty left to tune.
#
# ## Anneal it
#
# `anneal` takes a state of any kind, so a table will do. We give it only a number of proposals. It measures its own
# temperatures as it goes, from what the move does to the cost, as in lesson 04.

# %%
run = anneal(start, problem.cost, cycle_move, steps=5000, rng=0)
print(run.best)

# %%
left, right = plots.panels(2, height=4.6)
plots.flow_map(left, depots, clients, start, f"Start: {run.start_energy:,.0f} pallet-km")
plots.flow_map(right, depots, clients, run.best, f"Best: {run.best_energy:,.0f} pallet-km")

# %% [markdown]
# The cost has fallen by more than a third. The last column shows that the choice of where to leave the spare pallets
# was part of the search: they began in D, and are now in A and B.
#
# The next run cools steadily from 1,000 to 10, to be easy to watch. **Predict:** early on, when it is hot, will the plans be infeasible, or merely expensive?

# %%
from sa_course.demos.lesson07 import WatchPlan

WatchPlan()

# %% [markdown]
# **Move** the slider through the run, and read the caption.
#
# **Explain:** merely expensive. When it is hot, costly routes open and close. As it cools they die out. But you could stop at any
# moment and send the lorries off, because the walk never leaves the feasible plans.
#
# ### Why not one pallet at a time?
#
# A shift of one pallet is feasible too, and looks more careful. We try both moves on two dairies, the second with ten times
# the quantities, for 2,000 proposals each. A one-pallet move changes the cost far less, and `anneal` finds it lower
# temperatures. `problem.optimum()` is the exact answer, by a method that we come to next.


# %%
def unit_move(plan, rng):
    return shift(plan, *two_cells(plan, rng), 1)


def excess(problem, move, seed=0, **effort):
    run = anneal(problem.start(), problem.cost, move, rng=seed, **effort)
    return abs(run.best_energy / problem.optimum() - 1)


# %%
for scale in (1, 10):
    dairy = Transport(scale * supply, scale * demand, costs)
    for move in (unit_move, cycle_move):
        median = np.median([excess(dairy, move, seed, steps=2000) for seed in range(7)])
        print(f"quantities × {scale:<2}  {move.__name__:10} median {median:5.1%} above the optimum")

# %% [markdown]
# One pallet at a time copes with the small dairy. For the large one it has ten times as far to walk, and runs out of proposals.
# The largest shift does not care how large the quantities are.
#
# ### Other maps
#
# **Predict:** in a good plan, is every client served by its nearest depot?

# %%
from sa_course.demos.lesson07 import FlowMap

FlowMap()

# %% [markdown]
# **Move** the seed, and then the numbers of depots and clients.
#
# **Explain:** many are, but not all. When a depot runs out, someone must be served from further off, and it should be whoever
# loses least by it. That is what makes this one problem, and not a small one for each client. On the largest maps, 10,000
# proposals usually leave a small gap.
#
# ## The right tool
#
# Here the cost and every constraint are plain sums of the unknowns, each times a constant. Such a problem is a **linear
# program**, and there are exact methods for it. SciPy's `linprog` minimises `c @ x` subject to `A @ x <= b` and `x >= 0`. Each row
# of `A` picks out the cells of one depot or one client. For a client we flip the signs, to turn "at least" into "at most".
# Take the two lines that build `A` on trust.

# %%
from scipy.optimize import linprog

depot_of, client_of = np.indices((n, m)).reshape(2, n * m)  # of each cell, laid in a row
A = [1 * (depot_of == i) for i in range(n)] + [-1 * (client_of == j) for j in range(m)]
exact = linprog(costs.ravel(), A_ub=A, b_ub=np.concatenate([supply, -demand]))
print(f"linprog: {exact.fun:,.2f}    annealing: {run.best_energy:,.2f}")

# %% [markdown]
# The two agree, but only `linprog` *knows* that nothing is better. It needs no temperatures and no seed. And with whole-number
# supplies and demands, a transport problem always has a whole-number optimum, so nothing is lost by allowing fractions.
#
# Here is a classic test, George Dantzig's two canneries and three markets. Its known optimum is 153.675 thousand dollars.

# %%
tins = canneries()
found = anneal(tins.start(), tins.cost, cycle_move, steps=1000, rng=0)
print(f"linprog: {tins.optimum():.3f}    annealing: {found.best_energy:.3f}")

# %% [markdown]
# **Predict:** how much of our success is due to the cooling? We compare with greedy descent, which is `anneal` at $T = 0$, on 20
# random problems with 5 depots and 8 clients.

# %%
problems = [random_transport(5, 8, seed)[0] for seed in range(20)]
efforts = {"annealing": {"steps": 5000}, "greedy": {"temperatures": [0] * 5000}}
for name, effort in efforts.items():
    gaps = [excess(each, cycle_move, **effort) for each in problems]
    print(f"{name:9} median {np.median(gaps):.2%}, worst {max(gaps):.2%} above the optimum")

# %% [markdown]
# Little. Greedy descent is nearly as good, apart from an occasional miss: the move does the work.
#
# A linear problem has no false valleys of its own. Greedy descent sticks only where the way down needs a cycle of six or more cells, which our move cannot make in one step.
#
# **On a linear problem, use `linprog`.** We annealed this one because an exact answer lets us test the move.
#
# ### When annealing earns its keep
#
# Now the haulier changes his terms. A lorry takes 20 pallets, and costs 2 euros a kilometre *whether it is full or not*. The cost
# of a route climbs in stairs, so it is no longer linear, and `linprog` cannot express it. For us, only the energy changes.


# %%
def lorry_cost(plan):
    return np.sum(2 * costs * np.ceil(plan[:, :m] / 20))


# %%
print(f"linprog's plan: {lorry_cost(exact.x.reshape(n, m).round()):,.0f} euros")
for name, effort in efforts.items():
    ends = [anneal(start, lorry_cost, cycle_move, rng=seed, **effort) for seed in range(10)]
    print(f"{name}: {np.mean([end.best_energy for end in ends]):,.0f} euros, the mean of 10 runs")

# %% [markdown]
# The plan that was optimal by the pallet sends out half-empty lorries, and both searches beat it. Annealing does a little better
# than greedy descent. But we have lost the proof, and with stairs in the cost, the largest shift is no longer sure to be the best one. At this size an integer
# solver such as SciPy's `milp` could still give a proof, after some remodelling. The annealer needed one new line.
#
# ### Your own
#
# `Transport` takes the supplies and the demands, as whole numbers, and a table of costs in any unit. A cost of `np.inf` closes a route, such as a
# road that a lorry may not take. Here each depot can reach only two of the three clients.

# %%
costs_by_road = [[2, 1, np.inf], [np.inf, 2, 1], [1, np.inf, 2]]
mine = Transport(supply=[10, 10, 10], demand=[10, 10, 10], costs=costs_by_road)
stuck = anneal(mine.start(), mine.cost, cycle_move, steps=5000, rng=0)
print(f"four-cell cycles: {stuck.best_energy:,.10g}    linprog: {mine.optimum():,.10g}")

# %% [markdown]
# Every rectangle of this table has a closed corner, so our move cannot leave the start, at any temperature. The way down is a
# cycle of six cells. The problem's own `.anneal()` has a move for that: it opens one route, and shifts round the cycle that this
# completes with the routes in use, however long. (The *simplex method* takes the same step.) It also makes more proposals for a
# larger table. In the picture, a route in use is blue, and a closed one is grey.

# %%
solved = mine.anneal(rng=0)
sent = solved.best[:, :-1]  # without the dummy client
print(sent)
ax = plots.panels(height=3.4)
ax.set_facecolor("lightgrey")  # it shows through at the closed routes
open_routes = np.ma.masked_where(np.isinf(mine.costs[:, :-1]), sent)
ax.figure.colorbar(ax.imshow(open_routes, cmap="Blues", vmin=0, aspect="auto"), label="Units sent")
ax.locator_params(integer=True, min_n_ticks=1)
ax.grid(False)
plots.label(ax, "Client", "Depot", title=f"The plan costs {plots.plain(solved.best_energy, 10)}")

# %% [markdown]
# ## Summary
#
# - A plan's rows must not exceed the supplies, and its columns must reach the demands. The north-west corner gives a start.
# - With many constraints, independent steps are almost never feasible. **Design a move that keeps the rules.**
# - A dummy client makes every total exact, and a four-cell cycle keeps every total. Shift as much as it allows.
# - On a linear problem `linprog` is the right tool, and greedy descent is nearly as good as annealing. Anneal when the cost is
#   awkward.
#
# | Symbol | Meaning |
# |---|---|
# | $n$, $m$ | the numbers of depots and clients |
# | $Q_i$, $D_j$ | depot $i$'s supply, and client $j$'s demand |
# | $c_{ij}$ | the cost of one unit on the route from $i$ to $j$ |
# | $x_{ij}$, `plan` | the number of units on that route |
#
# **Next:** build the plan and the move yourself in [worksheet 07](../exercises/07_transport.ipynb). Then
# [lesson 08](08_travelling_salesman.ipynb) designs a move for the most famous problem of all.
