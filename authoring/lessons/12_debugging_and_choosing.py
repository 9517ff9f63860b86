# %% [markdown]
# # 12 · Debugging and choosing
#
# A pharmacist asks how quickly a drug leaves the blood. You write an energy, anneal it, and get an answer. No error appears.
# But an annealer returns an answer whatever you feed it, so how would you know if this one were wrong? And was annealing
# the right tool at all?
#
# **In this lesson (75 minutes, in two sittings) you will**
#
# | | Minutes |
# |---|---|
# | recognise and cure nine ways in which a run fails | 30 |
# | *second sitting:* race seven methods fairly, and see where annealing loses | 10 |
# | get an interval from an annealer that never cools | 20 |
# | leave a long run in the background, and start a problem of your own | 15 |

# %%
import math
from timeit import timeit

import matplotlib.pyplot as plt
import numpy as np

from sa_course import anneal, anneal_many, diagnose, exponential_schedule
from sa_course.demos.lesson12 import HOURS, LEVELS
from sa_course.problems.landscapes import quartic

# %% [markdown]
# ## A healthy run
#
# The drug's concentration after $t$ hours should be $A\,e^{-\lambda t}$. We have twelve hourly measurements, simulated with $A = 800$ µg/L,
# a rate of loss $\lambda = 0.15$ per hour, and normal noise of $\sigma = 30$. As in lesson 10, the energy is minus the log-likelihood, here without its constant.


# %%
def energy(X):
    A, rate = X
    return np.sum((LEVELS - A * np.exp(-rate * HOURS)) ** 2) / (2 * 30**2)


def steps(*sizes):
    return lambda X, rng: X + np.array(sizes) * rng.uniform(-1, 1, X.shape)


# %% [markdown]
# `diagnose(run)` reads a run's record, and returns a list of **findings**. Our `examine` shows them with the traces.


# %%
def examine(start, energy, move, temperatures):
    run = anneal(np.array(start, dtype=float), energy, move, temperatures, rng=0)
    print(f"best energy {run.best_energy:.2f}")
    run.plot()
    plt.show()
    return diagnose(run)


# %%
start, move, cooling = [400, 0.3], steps(30, 0.01), exponential_schedule(30, 0.01, 2000)
examine(start, energy, move, cooling)

# %% [markdown]
# Learn this shape. The energy falls, stays restless for a while, and calms down at about 2.85. The share accepted starts high and sinks towards zero.
#
# One run is not evidence, so where luck could decide, we will try a cure on five seeds. `anneal_many` makes the runs.


# %%
def five_runs(start, energy, move, temperatures):
    found = anneal_many(np.array(start, dtype=float), energy, move, temperatures, runs=5, rng=0)
    print("best energies:", *(f"{best:.2f}" for best in found.best_energies))


# %% [markdown]
# ## The clinic
#
# Nine patients are waiting. Each time, look at the traces and name the fault *before* you read the findings.
#
# ### 1. The wrong temperatures
#
# This patient is lesson 05's quartic, started in its trap. **Predict:** $T$ falls only from 30 to 15. What will the share accepted do?

# %%
from sa_course.demos.lesson12 import Clinic

Clinic()

# %% [markdown]
# **Move** *Last T ÷ first T* down until the finding goes, and on to 0.0001. Cut *Proposals* to 100. Put them back to 3,000, and lower *First T* to 0.01.
#
# **Explain:** a run that *never froze* still accepts freely at the end, so a good best is luck. One that *cooled too fast* does all
# its work in a moment. One that *started too cold* accepts almost nothing from the first, and stays in the trap.
# That last run gets a second finding, *steps too large*, and "its descent was only 0": it began on the trap's floor, and never got lower.
# From there, too little heat and too long a step look alike, so `diagnose` offers both. Here the step is fine.
#
# ### 2. The wrong search space
#
# Someone was sure that $A$ could not exceed 600, and built a wall there.


# %%
def walled(limit):
    return lambda X: energy(X) if X[0] <= limit else math.inf


examine(start, walled(600), move, cooling)

# %% [markdown]
# The traces are healthy and `diagnose` is silent, because the annealer solved the problem that it was given. The symptom
# is in the *answer*: it leans on the wall. Move the wall.

# %%
print(f"A = {anneal(np.array(start), walled(600), move, cooling, rng=0).best[0]:.0f}")
five_runs(start, walled(2000), move, cooling)

# %% [markdown]
# ### 3. The wrong size of jump

# %%
examine(start, energy, steps(3000, 1), cooling)

# %% [markdown]
# The energy is a staircase of a few lucky hits. Nearly every rise dwarfs $T$, which could mean that $T$ is too low or that the rises are
# too high, so `diagnose` offers both. Below, heat makes things worse, and shorter steps cure it.
# For the opposite fault, go back to the demo. Put *First T* back to 30, then set *Step* to 0.003: everything is accepted, and nothing is gained.

# %%
five_runs(start, energy, steps(3000, 1), 1000 * cooling)  # hotter
five_runs(start, energy, steps(30, 0.01), cooling)  # shorter steps

# %% [markdown]
# ### 4. Different scales
#
# $A$ is in the hundreds and $\lambda$ in the tenths. Here both get the same step.

# %%
examine(start, energy, steps(0.01, 0.01), cooling)

# %% [markdown]
# The traces look fine, since $\lambda$ anneals well. But the energy is far too high: $A$ has not left its start. The record holds only
# energies, so compare the best state with the start yourself. Then give each parameter a step of its own size.

# %%
print(f"A = {anneal(np.array(start), energy, steps(0.01, 0.01), cooling, rng=0).best[0]:.0f}")
five_runs(start, energy, steps(30, 0.01), cooling)

# %% [markdown]
# ### 5. Errors of arithmetic
#
# Now we fit $\sigma$ too, which adds $12 \ln \sigma$ to the energy. (`errstate` hides numpy's warning, which is easily missed anyway.)


# %% tags=["continue"]
def with_sigma(X):
    return 12 * np.log(X[2]) + energy(X[:2]) * (30 / X[2]) ** 2


with np.errstate(invalid="ignore"):
    display(examine([400, 0.3, 30], with_sigma, steps(30, 0.01, 25), cooling / 10))

# %% [markdown]
# A step made $\sigma$ negative, and its logarithm is NaN, "not a number". `anneal` rejects such proposals, so the traces hide them.
# Here they only waste time, but elsewhere they may hide the very region that you want. Search for $\ln \sigma$, which can take any value.


# %%
def on_log_scale(X):
    return with_sigma([X[0], X[1], math.exp(X[2])])


run = anneal(np.array([400, 0.3, 3]), on_log_scale, steps(30, 0.01, 0.3), cooling / 10, rng=0)
print(f"best energy {run.best_energy:.2f}, with {run.invalid} proposals lost")

# %% [markdown]
# The answer is the same: 42.40 against 42.37 is only the luck of the run. What has gone is the waste.
#
# ### 6. Too many parameters
#
# Fifty people each have their own $A$ and $\lambda$, and we anneal all 100 numbers at once. To know the answer, we give everyone the same
# measurements: the total energy should be $50 \times 2.85 \approx 143$.


# %%
def ward(X):  # one row for each person
    return energy(X.T[:, :, None])  # take on trust: it compares every row with every measurement


examine([start] * 50, ward, move, cooling)

# %% [markdown]
# It ends five times too high. A step that helps some people harms others, and a schedule that suited two parameters is a
# quench for a hundred. You can pay with a far longer run. It is better to shrink the problem: these people share no parameter, so fit each alone,
# as the healthy run did.
#
# ### 7. Parameters that trade off
#
# The pharmacist points out that $A$ is really a product: the fraction $F$ that is absorbed, times the concentration $D$ that the full dose would give.


# %%
def product(X):
    return energy([X[0] * X[1], X[2]])


examine([0.5, 800, 0.3], product, steps(0.02, 30, 0.01), cooling)

# %%
for seed in range(4):
    run = anneal(np.array([0.5, 800, 0.3]), product, steps(0.02, 30, 0.01), cooling, rng=seed)
    F, D, _ = run.best
    print(f"F = {F:.2f}, D = {D:4.0f}, F × D = {F * D:.0f}")

# %% [markdown]
# The run is healthy, yet each seed gives another answer. The valley has a level floor, along which $F \times D$ is constant. No optimiser
# can separate what the data do not. Fit the product, as we did at first, or measure one factor in another experiment.
#
# ### 8. The start decides
#
# Here is the quartic again, from its trap, and only lukewarm.

# %%
examine([2, 0], quartic, steps(1, 1), exponential_schedule(1, 0.01, 2000))

# %% [markdown]
# This is the most dangerous patient: a perfect anneal of the wrong valley. A run knows nothing of ground that it never saw, and every seed
# agrees. Only another *start* gives it away. Cure it with heat, or keep the best of many starts.

# %%
five_runs([-1, 0], quartic, steps(1, 1), exponential_schedule(1, 0.01, 2000))  # another start
five_runs([2, 0], quartic, steps(1, 1), exponential_schedule(30, 0.01, 3000))  # hotter

# %% [markdown]
# ### 9. Slow code
#
# The last patient has the healthy run's traces, and no findings. Its energy is just slow, because it loops in Python.


# %%
def looped(X, hours, levels):
    return sum((y - X[0] * np.exp(-X[1] * t)) ** 2 for t, y in zip(hours, levels, strict=True))


def vectorised(X, hours, levels):
    return np.sum((levels - X[0] * np.exp(-X[1] * hours)) ** 2)


diagnose(anneal(np.array(start), lambda X: looped(X, HOURS, LEVELS) / 1800, move, cooling, rng=0))

# %% tags=["timing"]
study = np.tile(HOURS, 100), np.tile(LEVELS, 100)  # 1,200 measurements
for f in (looped, vectorised):
    took = timeit(lambda: f(start, *study), number=50)
    print(f"{f.__name__:10} {took / 50 * 1e6:5.0f} µs a call")

# %% [markdown]
# Slowness turns into error, because you shorten the run to fit your patience. Time one call of the energy, then use lesson 09.
#
# Notice that `diagnose` had nothing to say about five of the nine. It checks the *annealing*. Checking the *problem* is your job.
#
# ---
# **This is a good place for a break, and for exercises 1 to 4 of [the worksheet](../exercises/12_debugging_and_choosing.ipynb).**
#
# ## Second sitting: a fair race
#
# If you have come back to a fresh kernel, start here.

# %%
import math

import numpy as np
from scipy import optimize

from sa_course import anneal, exponential_schedule, plots
from sa_course.demos import source
from sa_course.problems.landscapes import quartic, rastrigin, rosenbrock

# %% [markdown]
# Each optimiser counts its "iterations" in its own way. The fair currency is evaluations of the function, and we count them ourselves.

# %%
from sa_course.demos.race import best_within, race

source(best_within)

# %% [markdown]
# Much model fitting is done in the language R, so the last column names the nearest tool there. You do not need it for this course.
#
# | Runner | What it does | In R |
# |---|---|---|
# | grid | tries evenly spaced points | `expand.grid` |
# | BFGS | follows the slope, which it estimates from extra evaluations | `optim` |
# | Nelder–Mead | tumbles a simplex of points downhill | `optim` |
# | evolution | SciPy's `differential_evolution`: breeds new points from a population, here of five for each variable | `DEoptim` |
# | `anneal` | moves one coordinate at a time, and cools from 10 to 0.01 | `optim`, with `"SANN"` |
# | `dual_annealing` | SciPy's annealer, with a local search built in | `GenSA` |
# | `minimize` | this course's annealer, with a local search built in | |
#
# Each gets 1,000 evaluations, and the same twelve seeds. **Predict:** who wins in Rosenbrock's one curved valley? And among Rastrigin's many dips?

# %%
left, right = plots.panels(2)
smooth = race(left, rosenbrock, [(-5, 5)] * 3, budget=1000, seeds=12)
rugged = race(right, rastrigin, [(-5, 5)] * 5, budget=1000, seeds=12)

# %%
print("Smooth: BFGS gets 1,000 times lower than anneal:", smooth["BFGS"] < smooth["anneal"] / 1000)
print("Rugged: anneal gets 3 times lower than BFGS:", rugged["anneal"] < rugged["BFGS"] / 3)
print("minimize does both:", smooth["minimize"] < 1e-3 and rugged["minimize"] < rugged["BFGS"] / 3)

# %% [markdown]
# A dot is one seed and a bar is the median. Both minima are 0, and anything below $10^{-8}$ is drawn there.
#
# **In the smooth valley annealing loses badly.** Only the grid does worse. The slope points the way, and random steps ignore it.
# Among many dips it is the other way round: the local methods stop in the nearest dip, again and again.
#
# ### Anneal, then polish
#
# The two runners that do well on both combine methods. Annealing picks the valley, and a local method finds its floor. You can do that in two lines.

# %%


def stride(X, rng):
    return X + rng.uniform(-1, 1, 2)


rough = anneal(np.array([2.0, 0]), quartic, stride, exponential_schedule(30, 1, 1000), rng=0)
polished = optimize.minimize(quartic, rough.best, method="BFGS")
exact = quartic([-1 - 2**0.5, 0])
print(f"annealed {rough.best_energy:.5f}, polished {polished.fun:.5f}, exact {exact:.5f}")

# %% [markdown]
# The course's `minimize`, from lesson 10, does both jobs in one call. Do not confuse it with SciPy's `optimize.minimize`, just above, which
# takes a *start* and only goes downhill from it. Ours takes *bounds*, and searches all of that box.
#
# ## How sure? Annealing at T = 1
#
# The pharmacist also wants to know how far to trust $\lambda$. By lesson 03, a walk at a fixed $T$ visits each state in proportion to
# $e^{-E/T}$. Our $E$ is $-\ell$, minus the log-likelihood. So at $T = 1$, **the walk visits parameters in proportion to their likelihood**.
#
# That is **Markov chain Monte Carlo**, or MCMC. Its result is not the best state but the whole **chain** of states, repeats included.
# A move sees the current state before each proposal, so it can keep them. It must be symmetric: as likely to step back as forth.
# `misfit` is the first sitting's `energy`, and the steps are those of its healthy run.


# %%
from sa_course.demos.lesson12 import hessian, misfit


def chain(energy, n=15_000):
    states = []

    def noting(X, rng):
        states.append(X)
        return X + [30, 0.01] * rng.uniform(-1, 1, 2)

    anneal(np.array([400, 0.3]), energy, noting, [1] * n, rng=0)
    return np.array(states[1000:])  # drop the burn-in, the walk in from the start


# %%
low, high = np.percentile(chain(misfit)[:, 1], [2.5, 97.5])
print(f"chain:   λ from {low:.3f} to {high:.3f}")

# %% [markdown]
# There is a cheaper way. The **Hessian** is the table of the energy's second derivatives, the slopes of its slopes, at the optimum: the sharper the valley, the
# surer the estimate. Take on trust that the diagonal of its inverse (`np.linalg.inv`) holds the variances: you need no matrix algebra here.
# And 95% of a bell curve lies within 1.96 standard deviations.

# %%
best = optimize.minimize(misfit, [800, 0.15], method="Nelder-Mead").x
deviation = math.sqrt(np.linalg.inv(hessian(misfit, best))[1, 1])
print(f"Hessian: λ from {best[1] - 1.96 * deviation:.3f} to {best[1] + 1.96 * deviation:.3f}")

# %% [markdown]
# They agree closely, and both hold the true 0.15. The Hessian assumes a bell, though. The chain also copes with a lopsided valley or a wall.
#
# Suppose that earlier studies put $\lambda$ at $0.12 \pm 0.01$. Such knowledge is a **prior**, and minus its logarithm is one more term of the energy.
# The chain then draws from the **posterior**: the prior times the likelihood.

# %%
informed = chain(lambda X: misfit(X) + ((X[1] - 0.12) / 0.01) ** 2 / 2)
print("with the prior: λ from {:.3f} to {:.3f}".format(*np.percentile(informed[:, 1], [2.5, 97.5])))

# %% [markdown]
# **Predict:** by what factor does the interval widen at $T = 4$?

# %%
from sa_course.demos.lesson12 import Posterior

Posterior()

# %% [markdown]
# **Move** the temperature both ways. Then go back to 1, and narrow the prior.
#
# **Explain:** the width goes as $\sqrt{T}$, so it about doubles. Cooling shrinks the cloud to a point, which is all that annealing does, and why the spread of a
# *cooled* run is no interval. A narrow prior drags the cloud towards 0.12. The cloud's tilt shows a mild trade-off between $A$ and $\lambda$.
#
# ## Which method?
#
# | Your problem | Try first |
# |---|---|
# | a formula for the optimum, or linear costs and constraints | the formula, `linprog` or `milp`: they *prove* their answer |
# | one or two parameters, and a cheap energy | a grid, which also shows you the landscape |
# | one smooth valley, even with very many parameters | BFGS |
# | one valley with kinks, and few parameters | Nelder–Mead |
# | real numbers and many valleys | `minimize`, `dual_annealing` or evolution |
# | an order, a subset, a grouping, or awkward rules | `anneal`, with a move of your own |
# | so much data that one evaluation takes minutes | a local method; explore on a sample of the data |
# | a precise value | any of these, then a polish |
# | an interval, or a prior | lesson 10's profile, the Hessian, or MCMC |
#
# A ready-made optimiser is tested, and needs little tuning. Writing your own buys control: of the kind of state, a move that
# keeps your constraints, the schedule, the random numbers, and any prior knowledge.
#
# ## A long run in the background
#
# `Background` takes `anneal`'s arguments, and runs it in a **thread**: a second line of work in the same kernel. Here are 300 cities and
# three million proposals. Run the next three cells one at a time, and watch in between.

# %%
import numpy as np

from sa_course import Energy, exponential_schedule
from sa_course.demos.background import Background
from sa_course.problems.salesman import quick_reversal

cities = np.random.default_rng(0).random((300, 2))
tour = list(range(300)), lambda path: Energy(path, cities), quick_reversal(cities)
job = Background(*tour, exponential_schedule(0.2, 0.002, 3_000_000), rng=0)
job

# %%
print("This cell did not have to wait. Still running:", job.running)

# %% [markdown]
# The thread uses `anneal`'s `callback`, which is given the run so far, and stops it by returning true. **Stop**, or `job.stop()`, keeps the
# best state. Running the first cell again replaces the old run. Other cells share the processor with it, so both are slower meanwhile.

# %%
run = job.stop()
print("The best tour is kept:", math.isclose(Energy(run.best, cities), run.best_energy))

# %% [markdown]
# ## Capstone: a problem of your own
#
# Copy these cells to a new notebook. As they stand, they put 30 exams into six slots. Two exams that share a student must not **clash**, which
# costs 100,000, and had better not be in successive slots, which costs 1. Replace the three parts marked `YOURS`.
#
# **1. State the problem.** Begin with a case so small, or data so well simulated, that you know the answer. Here exams that share a student never have the
# same remainder on division by 3. So slots 0, 2 and 4, one for each remainder, give an energy of 0.

# %%
import numpy as np

from sa_course import anneal, anneal_many, diagnose, plots

luck = np.random.default_rng(0)
sharing = [(a, b) for a in range(30) for b in range(a) if (a - b) % 3 and luck.random() < 0.5]
my_start = [0] * 30  # YOURS: any valid state


def my_energy(slots):  # YOURS: how bad is it, as one number?
    gaps = [abs(slots[a] - slots[b]) for a, b in sharing]
    return 100_000 * gaps.count(0) + gaps.count(1)


def my_move(slots, rng):  # YOURS: a slightly different state, in a new object
    new = list(slots)
    new[rng.integers(len(new))] = int(rng.integers(6))
    return new


# %% [markdown]
# **2. Examine one run.** Give no temperatures: as in lesson 04, `anneal` measures them, and here it also chooses how long to go on. Is the best state a valid
# answer? If not, mend the move or the energy. Then read the findings.

# %%
trial = anneal(my_start, my_energy, my_move, rng=0)
print(trial, trial.best, sep="\n")
diagnose(trial)

# %% [markdown]
# **3. Repeat, and race a simpler rival** at equal evaluations. Greedy descent is annealing at $T = 0$. If it does as well on your problem, you did not need annealing.
# Here it often finds 0 too, but compare the spreads.

# %%
my_steps = 12_000  # raise this until the median stops improving
annealed = anneal_many(my_start, my_energy, my_move, steps=my_steps, rng=0)
greedy = anneal_many(my_start, my_energy, my_move, [0] * my_steps, rng=0)
print(f"annealing, {annealed}\ngreedy,    {greedy}")
ax = plots.panels(height=3)
ax.plot(np.sort(annealed.best_energies), "o", markersize=10, label="annealing")
ax.plot(np.sort(greedy.best_energies), "X", label="greedy")
plots.label(ax, "Runs, from the best to the worst", "Best energy", xticks=[])
plots.legend(ax)

# %% [markdown]
# The **spread** is the worst run's result minus the best one's. If it is wide, the runs are too short, or the move is too clumsy.
# `annealed.plot()` shows when each run stopped improving. When runs are slow, add `workers=-1` to share them among your computer's cores: the results stay the same.
# If you interrupt a long run, the last line of the error says how to fetch the result so far.
#
# **4. Scale up, and report.** Try other starts, and look at the answer itself. If your capstone is marked, this is what earns the credit.
# An honest finding that annealing was the wrong tool can earn all of it.
#
# | Part | Points | For all of them | For half |
# |---|---|---|---|
# | The problem | 4 | state, energy and rules are explained, with units, and each penalty's size has a reason | the code is right, but unexplained |
# | The move | 4 | it is small, keeps the state valid, and you argue that it can reach every answer | it works, with no argument |
# | A known case | 4 | a small or simulated case is solved, and checked by another method | it is solved, but not checked |
# | Evidence | 4 | best, median and spread of eight or more seeds, against a rival at equal evaluations | one seed, or no rival |
# | Judgement | 4 | the answer is shown and read in the problem's own terms, with what is still in doubt; the notebook runs from a fresh kernel | only an energy is reported |
#
# ## Summary
#
# - Read the traces, and ask `diagnose`. Silence is no proof: look at the answer, and vary the seed and the start.
# - Compare methods at equal evaluations, over many seeds.
# - Annealing loses in one smooth valley. It earns its keep among many valleys, and on states that have no slope.
# - At $T = 1$, with $E = -\ell$, the same loop measures uncertainty.
#
# | Symbol | Meaning |
# |---|---|
# | $A$, $\lambda$ | the drug's first concentration, and its rate of loss |
# | $\sigma$ | the standard deviation of the noise |
# | $\ell$ | the log-likelihood |
#
# **Next:** [worksheet 12](../exercises/12_debugging_and_choosing.ipynb). Then anneal something that matters to you. Two optional lessons go
# further: [13](13_why_it_works.ipynb), on why annealing works, and [14](14_yes_or_no.ipynb), on problems made of yes-or-no choices.
