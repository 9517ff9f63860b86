# %% [markdown]
# # 04 · Estimating k
#
# Your annealer works beautifully on a cost in euros. Then the accounts office switches to cents. Nothing real has changed, and the best
# answer is the same. Yet from that day on, the program gets stuck in the first dip that it meets.
#
# Temperatures only mean something beside the rises of a particular problem. This lesson measures those rises, so that one schedule can
# serve any problem in any unit.
#
# **In this lesson (40 minutes) you will**
#
# | | Minutes |
# |---|---|
# | see a change of unit break a run | 4 |
# | derive $k$ from a small sample of errors | 10 |
# | use it, and see how large the sample must be | 8 |
# | measure the acceptance that it really gives, and choose a target | 8 |
# | keep measuring during the run, and let `anneal` do it for you | 10 |

# %%
import math

import numpy as np

from sa_course import acceptance_probability, anneal, estimate_k, exponential_schedule, plots

# %% [markdown]
# ## Euros and cents
#
# We use the bumpy curve of lesson 00 once more, now as a cost, and count the runs that find its deepest dip.


# %%
def euros(x):
    return x**2 / 10 - 2 * np.cos(2 * x)


def cents(x):
    return 100 * euros(x)


def move(x, rng):
    return x + rng.uniform(-1, 1)


# %%
def successes(energy, temperatures):
    runs = [anneal(9.2, energy, move, temperatures, rng=seed) for seed in range(50)]
    return sum(abs(run.best) < 0.1 for run in runs)


for energy in (euros, cents):
    print(f"in {energy.__name__}: {successes(energy, exponential_schedule(5, 0.01, 2000))} of 50")

# %% [markdown]
# In cents every rise is 100 times larger, so the same schedule is, in effect, 100 times colder.
#
# The rule of lesson 03 has a constant for just this purpose: $p = e^{-k\,\Delta E/T}$. If $k$ shrinks as the rises grow, nothing changes.
# But for a new problem, how do we find $k$?
#
# ## Ask the problem
#
# The plan has three steps.
#
# 1. Find out how large a **typical rise** is.
# 2. Decide how often such a rise should pass at the first temperature, $T_1$.
# 3. Solve for $k$.
#
# ### A typical rise
#
# Take the starting state, and **perturb** it $M$ times: apply the move, each time to the start. Note the energy of each result. Energies
# are often called **errors**, since many problems minimise one, so call them $E_1, \dots, E_M$.

# %%
rng = np.random.default_rng(0)
errors = np.array([cents(move(9.2, rng)) for _ in range(10)])
errors.round().tolist()

# %% [markdown]
# Their average is of no use, as adding a constant to the energy changes nothing. What we want is how much they *differ*. That is their
# **sample standard deviation**:
#
# $$s = \sqrt{\frac{1}{M - 1} \sum_{i=1}^{M} \left(E_i - \bar E\right)^2}, \qquad \bar E = \text{their mean}.$$
#
# Why $M - 1$? A sample lies closer to its own mean than to the true one, and dividing by one less makes up for that. Beware: numpy divides
# by $M$ unless you say `ddof=1`.

# %%
s = np.std(errors, ddof=1)
print(f"sample deviation s = {s:.1f};  numpy's default gives {np.std(errors):.1f}")

# %% [markdown]
# ### Solve for k
#
# We want a rise of $s$ to pass with some chosen probability $p$ at the first temperature. Write that down, and take logarithms:
#
# $$p = e^{-k s / T_1} \quad\Longrightarrow\quad \ln p = -\frac{k s}{T_1} \quad\Longrightarrow\quad k = -\frac{T_1 \ln p}{s}.$$
#
# As $p$ is below 1, its logarithm is negative, and $k$ is positive. One tradition takes $p = 0.05$, which is the default of the package's
# `estimate_k`; we will see below that it is often too cold. Let us start from $T_1 = 100$, a number picked out of the air.

# %%
k = estimate_k(errors, T=100, probability=0.05)
print(f"k = {k:.3f};  by hand {-100 * math.log(0.05) / s:.3f}")
print(f"a rise of s passes with probability {acceptance_probability(s, T=100, k=k):.3f}")

# %% [markdown]
# ### How many perturbations?
#
# The sample is random, so $k$ is too. Each dot below is the $k$ from one fresh sample of the cost in euros.
#
# **Predict:** how large must $M$ be before nine estimates in ten lie within a factor of two of each other: 5, 20 or 300?

# %%
from sa_course.demos.lesson04 import SpreadOfK

SpreadOfK()

# %% [markdown]
# **Move** $M$ up step by step. Then move $p$ from 0.05 to 0.8.
#
# **Explain:** two or three errors can happen to be nearly equal, which makes $s$ tiny and $k$ huge. By $M = 20$ the estimates agree well
# enough, since annealing needs only the order of magnitude. Your choice of $p$ then matters far more: it moves the whole cloud by a factor of 13.
#
# The sample can also fail outright. If all the errors are equal, then $s = 0$, and there is no $k$ to be had. That happens on a plateau, or when the
# move is too timid to change anything. But it can also happen when all is well. Eight magnets stand in a ring, each pointing up (1) or down (−1), and a move
# flips one. Neighbours add 1 to the energy if they differ, and −1 if they agree. We start with every pair differing.


# %%
def ring(spins):
    return -sum(spins[i] * spins[i - 1] for i in range(8))


alternating = [1, -1] * 4
flipped = [ring([*alternating[:i], -alternating[i], *alternating[i + 1 :]]) for i in range(8)]
print(f"the start has energy {ring(alternating)}, and its flips have {flipped}")

# %%
try:
    estimate_k(flipped, T=100)
except ValueError as error:
    print(error)

# %% [markdown]
# Every flip lowers the energy by 4, so the move is fine. $s$ compares the perturbations with one another, and not with the start. So when $s = 0$,
# compare them with the start yourself. If they equal it too, suspect the move or a plateau. If not, the start is just very regular: perturb a less tidy one.
#
# ## Using k: only T / k matters
#
# `anneal` has no argument for $k$, and needs none:
#
# $$e^{-k\,\Delta E / T} = e^{-\Delta E / (T/k)}.$$
#
# Just divide the temperatures by $k$. Notice what becomes of the first one: $T_1 / k = -s / \ln p$. Our arbitrary 100 has cancelled out.
# Estimating $k$ is really a way of choosing the first temperature from the problem.

# %%
for T1 in (1, 100, 5000):
    print(f"T1 = {T1:4}:  T1 / k = {T1 / estimate_k(errors, T1):.2f}")

# %% [markdown]
# Now we can go back to the accounts office. In the demo, both sides start with the same $k$, estimated for $p = 0.8$. The right side
# estimates it again whenever the unit changes.
#
# **Predict:** what will the left runs do when the energy is multiplied by 1,000? And by 0.001?

# %%
from sa_course.demos.lesson04 import ChangeOfUnit

ChangeOfUnit()

# %% [markdown]
# **Move** the slider to each end.
#
# **Explain:** with large energies the old $k$ leaves the runs frozen from the start. With small ones they are still boiling at the end. On the
# right, $s$ grows by the same factor as every rise, so the factor cancels, and the runs do not change at all.
#
# ## What acceptance do we really get?
#
# We asked for 5%. Let us measure it: make many proposals from the start, and average their chances.

# %%
rises = np.array([cents(move(9.2, rng)) - cents(9.2) for _ in range(5000)])
for p in (0.05, 0.8):
    k = estimate_k(rises, T=100, probability=p)
    chances = acceptance_probability(rises[rises > 0], T=100, k=k)
    print(f"target {p:.0%}: really {chances.mean():.0%} of rises pass")

# %%
ax = plots.panels()
ax.hist(rises, bins=40, color=plots.SKY)
ax.axvline(rises.std(ddof=1), color=plots.RED, linestyle="--", label="standard deviation, s")
plots.label(ax, "Rise (cents)", "Number of proposals")
plots.legend(ax)

# %% [markdown]
# The target of 80% is met, but we get several times the 5% that we asked for. The formula holds for a rise of *exactly* $s$. When it is hot, smaller rises pass
# a little more often and larger ones a little less, and here the two happen to cancel. When it is cold they cannot: a large rise's chance can fall only from 5% to 0,
# while a small one's climbs towards 100%. So treat $p$ as a dial, not as a promise, above all when it is low. The worksheet's challenge shows how to hit a rate exactly.
#
# ## Which target: 0.05 or 0.8?
#
# With $p = 0.05$ the run starts at $T_1/k = s/3$. The commoner choice, $p = 0.8$, starts at $4.5\,s$. Here are both on the bumpy cost,
# where there are barriers to cross.


# %%
def schedule_for(energy, p, n):
    sample = [energy(move(9.2, rng)) for _ in range(100)]
    return exponential_schedule(100, 0.1, n) / estimate_k(sample, T=100, probability=p)


for p in (0.05, 0.8):
    print(f"p = {p:4}: {successes(cents, schedule_for(cents, p, 2000))} of 50 find the deepest dip")

# %% [markdown]
# And here they are on a smooth bowl, with a short run and nothing to escape from.


# %%
def bowl(x):
    return x**2


for p in (0.05, 0.8):
    schedule = schedule_for(bowl, p, 100)
    lowest = [anneal(9.2, bowl, move, schedule, rng=seed).best_energy for seed in range(200)]
    print(f"p = {p:4}: median best energy {np.median(lowest):.4f}")

# %% [markdown]
# A cool start saves time when the way down is open. But $s$ describes single steps, and a barrier may be many steps high, so a cool start
# can be fatal when there are traps. **If you know nothing about the landscape, take 0.8.** Too hot costs some time; too cold costs the answer.
#
# ## Keep measuring
#
# One sample describes only the ground round the start, and one number describes only one scale. Suppose that the accounts office fines you a million
# for any $x$ above 9.5. The best answer is where it was. **Predict:** what does the fine do to $s$, and to our recipe?


# %%
def fined(x):
    return euros(x) + 1e6 * (x > 9.5)


schedule = schedule_for(fined, 0.8, 2000)
ends = [anneal(9.2, fined, move, schedule, rng=seed).last for seed in range(50)]
print(f"T falls from {schedule[0]:,.0f} to {schedule[-1]:,.0f}")
print(f"{sum(abs(x) < 1.5 for x in ends)} of 50 runs end in the deepest dip")

# %% [markdown]
# The fine swamps $s$. Even the last temperature dwarfs the bumps, which are about 4 high, so the walk never notices them, and ends anywhere. Real problems often mix
# scales like this: a huge penalty for breaking a rule, beside small comforts.
#
# The cure is to measure all along. A run sees rises all the time, so keep the latest ones, and ask: *at which $T$ would a chosen **share** of these pass?*
# `temperature_for` answers that. (The worksheet's challenge is to write it.) Here half the rises are small, and half are fines.

# %%
from sa_course.cooling import temperature_for

for share in (0.8, 0.6, 0.4, 0.1, 0.01):
    print(f"{share:4.0%} pass at T = {temperature_for([1, 2, 1e6, 1e6], share):,.2f}")

# %% [markdown]
# As the share falls below a half, $T$ drops from the scale of the fines to the scale of the bumps, with nobody telling it to. So cool the *share*,
# which has no unit, and let the temperature follow. Each level is a short run at one $T$, and its `deltas`, the differences that it saw, set the next.


# %%
def self_cooling(x, energy, rng):
    T = 0  # nothing is measured yet
    for share in exponential_schedule(0.7, 0.1, 30):
        level = anneal(x, energy, move, [T] * 200, rng=rng)
        x, T = level.last, temperature_for(level.deltas, share)
    return x


# %%
for energy in (euros, cents, fined):
    ends = [self_cooling(9.2, energy, np.random.default_rng(seed)) for seed in range(20)]
    print(f"{energy.__name__}: {sum(abs(x) < 1.5 for x in ends)} of 20 end in the deepest dip")

# %% [markdown]
# Most runs now end in the right dip, fine or no fine, and no number in those five lines depends on the unit.
#
# ### `anneal` does this for you
#
# Leave the temperatures out, and say only how much effort to spend: `steps` proposals, or so many `seconds`.

# %%
run = anneal(9.2, fined, move, steps=10_000, rng=0)
print(f"best x = {run.best:.1f}, at a cost of {run.best_energy:.2f}")
run.plot()

# %% [markdown]
# `anneal` takes more care than our five lines, since no one list of shares suits every problem: a large one cannot afford the heat that a small one needs.
# It begins at $T = 0$, and counts the drops to learn the problem's size. Then, level by level, it reads the share of rises that would pass, how far the
# walk is above its record and how much of the run is left, and moves $T$ up or down. How much each reading counts was fitted on some ninety practice
# problems. Here it finds steps to spare, so it stays hot enough to visit every dip, yet far too cold to pay the fine, and cools late. It ends with
# greedy descent from the best state.
#
# With neither `steps` nor `seconds`, `anneal` cools again and again, each time more slowly, until that stops paying. A schedule that you have tuned by hand can
# still do better, and the next lessons make their own, so that you see what each choice does. On a new problem, begin with none.
#
# ## Summary
#
# - Perturb the start some tens of times, and take the **sample** standard deviation $s$ of the errors.
# - Then $k = -T_1 \ln p\,/\,s$. Use it by passing `temperatures / k`.
# - The run no longer depends on the unit of energy, nor on $T_1$.
# - $p$ is only a dial. Start hot unless you know that you need not.
# - One sample fails when scales are mixed. Measure all along, and lower the *share* of rises that pass, as `anneal` does when given no temperatures.
#
# | Symbol | Meaning |
# |---|---|
# | $E_1, \dots, E_M$ | the errors, or energies, of $M$ perturbations of one state |
# | $s$ | their sample standard deviation: a typical rise |
# | $p$ | the chance of accepting a rise of $s$ at the first temperature |
# | $T / k$ | the temperature in the unit of the energy |
#
# **Next:** [worksheet 04](../exercises/04_estimating_k.ipynb). [Worksheet 04b](../exercises/04b_your_own_numbers.ipynb) sets cooling, acceptance and $k$ again,
# with numbers of your own. Then go on to [lesson 05](05_recuit.ipynb), which joins all the pieces into `Recuit`.
