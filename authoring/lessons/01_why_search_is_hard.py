# %% [markdown]
# # 01 · Why search is hard
#
# An ecologist lays out 941 tree seeds in a forest. When she comes back, mice have eaten 51. What is the best estimate of a seed's
# risk? She can find it with a pencil. Her next question will take a computer, and the one after that would outlast any computer.
#
# This lesson follows her through all three, to show what annealing is *for*.
#
# **In this lesson (40 minutes) you will**
#
# | | Minutes |
# |---|---|
# | recognise an optimisation problem | 4 |
# | build a likelihood, and find its peak with a derivative | 12 |
# | see a hill climber fail on several peaks | 5 |
# | search a grid, and count what that costs | 14 |
# | learn what "NP-hard" and "heuristic" mean | 5 |

# %%
import math

import numpy as np

from sa_course import plots
from sa_course.demos.lesson01 import four_problems

# %% [markdown]
# ## Four questions, one shape
#
# Here are four of her problems, drawn from simulated data.

# %%
four_problems()

# %% [markdown]
# | Problem | What is chosen | What makes a choice good |
# |---|---|---|
# | An equilibrium | each species' abundance | no population grows or shrinks |
# | A nature reserve | which plots to protect | many species, at a low cost |
# | Modules in a network | a group for each species | many links within groups, and few between |
# | A fitted curve | its parameters | the data are likely under it |
#
# Each has a set of possible answers, the **search space**, and one number that scores an answer, the **objective**. To
# **optimise** is to find the answer with the best score. Lessons 10 and 11 solve all four. We start with the last kind.
#
# ## Likelihood, from scratch
#
# Suppose that each seed is eaten with the probability $\theta$, whatever happens to the others. The chance of exactly what she
# saw, seed by seed, is a product: $\theta$ for each of the 51 eaten, and $1 - \theta$ for each of the 890 left.
#
# $$\text{likelihood}(\theta) = \theta^{51}\,(1 - \theta)^{890}$$
#
# Read as a function of $\theta$, with the data fixed, this is the **likelihood**. Let us score three guesses.

# %%
for theta in (0.02, 0.05, 0.10):
    print(f"θ = {theta:.2f}   likelihood = {theta**51 * (1 - theta) ** 890:.1e}")

# %% [markdown]
# All three are tiny, as the chance of any one detailed history must be. Only their ratios matter: 0.05 explains the data
# far better than its rivals. The $\theta$ with the highest likelihood is the **maximum-likelihood estimate**.
#
# **Predict:** with only 40 seeds, and the same share eaten, would the peak move? Would anything else?

# %%
from sa_course.demos.lesson01 import SeedLikelihood

SeedLikelihood()

# %% [markdown]
# **Move** the number sown down to 40, then up to 2,000.
#
# **Explain:** the peak always sits at the share eaten. More seeds make it *narrower*: they rule out more of the other rates.
#
# ### The peak, by pencil
#
# Products of many small numbers soon round to zero in a computer, so we work with the logarithm, which peaks at the same place.
# With $n$ seeds eaten out of $N$, the **log-likelihood** $\ell$ and its derivative are
#
# $$\ell = n \ln\theta + (N - n) \ln(1 - \theta), \qquad \frac{d\ell}{d\theta} = \frac{n}{\theta} - \frac{N - n}{1 - \theta}.$$
#
# At a peak the slope is zero. That gives $n(1 - \theta) = (N - n)\,\theta$, and so $\theta = n/N$. Let us check against 100,000 guesses.

# %%
thetas = np.linspace(0.001, 0.2, 100_000)
log_likelihoods = 51 * np.log(thetas) + 890 * np.log(1 - thetas)
print(f"formula: {51 / 941:.7f}   best guess: {thetas[log_likelihoods.argmax()]:.5f}")

# %% [markdown]
# (`linspace` makes evenly spaced values, and `argmax` gives the position of the largest value.) When a derivative can be solved, nothing beats it. But usually it cannot.
#
# ## Several peaks
#
# Without a formula we can still **climb**: try a small step, keep it if it goes up, and stop when none does.
#
# **Predict:** on the curve below, from how many of the starts will that reach the highest point: most, half, or few?

# %%
from sa_course.demos.lesson01 import HillClimber

HillClimber()

# %% [markdown]
# **Move** the start from one end to the other.
#
# **Explain:** the climber ends on whichever peak it started under, a **local maximum**. From up there every direction is down,
# exactly as on the highest peak, so it cannot even tell that it has failed. A derivative is no help: it is zero on every peak.
#
# ## Brute force: a grid
#
# If we cannot trust the slope, we can look everywhere. Her second question has two unknowns: the intercept $a$ and the slope
# $b$ of a line through ten measurements. We simulate them, so that we know the truth: $a = 0.5$, $b = 1.2$, and noise with a typical size, or **standard deviation**, of $\sigma = 1.5$.

# %%
rng = np.random.default_rng(3)
x = rng.uniform(0, 10, size=10)
y = rng.normal(0.5 + 1.2 * x, 1.5)

# %% [markdown]
# If the noise follows the normal bell curve, a point that misses the line by $r$ adds
# $-\tfrac12 (r/\sigma)^2 - \ln(\sigma\sqrt{2\pi})$ to the log-likelihood. Large misses are unlikely, so they cost a lot.


# %%
def log_likelihood(a, b, sigma=1.5):
    misses = [y[i] - (a + b * x[i]) for i in range(len(x))]
    return sum(-0.5 * (r / sigma) ** 2 - math.log(sigma * math.sqrt(2 * math.pi)) for r in misses)


# %% [markdown]
# A **grid search** tries every combination from a list of values for each unknown. Here it is as a loop, with 100 of each.

# %%
pairs = [(a, b) for a in np.linspace(-5, 5, 100) for b in np.linspace(0, 5, 100)]
best = max(pairs, key=lambda pair: log_likelihood(*pair))
print(f"a = {best[0]:.2f}, b = {best[1]:.2f}")

# %% [markdown]
# For 1,000 of each, let numpy do the looping. `meshgrid` makes two tables, with every $a$ in one and every $b$ in the other, and
# our function works on whole tables unchanged. This is called **vectorising**.

# %%
A, B = np.meshgrid(np.linspace(-5, 5, 1000), np.linspace(0, 5, 1000))
scores = log_likelihood(A, B)
a, b = A.flat[scores.argmax()], B.flat[scores.argmax()]  # .flat reads a table as one long row
print(f"a = {a:.2f}, b = {b:.2f}, the best of {scores.size:,}")

# %%
left, right = plots.panels(2)
left.plot(x, y, "o")
left.plot([0, 10], [a, a + 10 * b], color=plots.RED)
plots.label(left, "x", "y (simulated)")
contours = right.contour(A, B, scores, [-300, -100, -40, -22], colors="grey", linestyles="-")
right.clabel(contours, manual=[(0, 3.7), (-2, 2.9), (2, 1.6), (-2, 1.2)])
right.plot(a, b, "*", color=plots.RED, markersize=14, label="best")
right.plot(0.5, 1.2, "+", color=plots.BLACK, markersize=10, label="truth")
plots.label(right, "Intercept a", "Slope b")
plots.legend(right)

# %% [markdown]
# The contours join points of equal log-likelihood. They form one tilted ridge, because a steeper line with a lower intercept fits
# almost as well. The best point is near the truth but not on it. That is the noise in ten measurements, which no finer grid can remove.
#
# ### A grid on a wild function
#
# That surface had one peak. This one, which will come back in lesson 05, has hundreds:
#
# $$h(x, y) = (x \sin 20y + y \sin 20x)^2 \cosh(x \sin 10x) + (x \cos 10y - y \sin 10x)^2 \cosh(y \cos 20y)$$
#
# Here $\cosh u = (e^u + e^{-u})/2$, which grows quickly on both sides of zero.
#
# **Predict:** does a finer grid always find a higher point?

# %%
from sa_course.demos.lesson01 import GridSearch

GridSearch()

# %% [markdown]
# **Move** the slider one step at a time with the arrow keys, then to the end.
#
# **Explain:** the peaks are narrower than the gaps between the points, so landing on one is luck, and a finer grid can be
# less lucky. Even 120 points a side are not enough for the answer to settle. Here are 435.

# %%
from sa_course.problems.landscapes import h

for limit, n in [(3, 435), (1, 435), (10, 435)]:
    X, Y = np.meshgrid(np.linspace(-limit, limit, n), np.linspace(-limit, limit, n))
    print(f"from {-limit:3} to {limit:2}: the best of {X.size:,} points is {h(X, Y).max():,.3f}")

# %% [markdown]
# Between −3 and 3 the true maximum is 301.367, so even 189,225 points fall short. And the answer depends entirely on the square:
# the peaks of $h$ grow without limit. A grid says nothing about what lies outside it.
#
# ## What a grid costs
#
# Her third question is how the risk depends on light, slope, season and seven things more: ten unknowns. Each one *multiplies* the work. Take 100 values for each, at a million evaluations a second.

# %%
for unknowns in (2, 4, 6, 10):
    print(f"{unknowns:2} unknowns: {100**unknowns:.0e} points, {100**unknowns / 1e6:.0e} seconds")

# %% [markdown]
# A hundredth of a second; two minutes; twelve days; three million years. A computer a hundred times faster buys one more unknown.
#
# Yes-or-no choices are no kinder. A reserve chosen from 400 plots can take $2^{400}$ forms, and has no slope to follow.
#
# ## Hard problems, and heuristics
#
# For some huge search spaces there is a clever short cut: sorting a list does not try every order. For the problems called
# **NP-hard**, none is known that is both exact and fast on every case, and a short cut for one would crack thousands of other
# famous problems. Most researchers believe that none exists. The shortest tour, the cheapest reserve and the best modules are all NP-hard.
#
# So we lower our sights. A **heuristic** is a method that usually finds a good answer in the time available, but does not prove
# that it is the best. Here are the main families of method.
#
# | Family | The idea | Its weakness |
# |---|---|---|
# | Brute force | try everything | only for a few unknowns |
# | Derivatives | follow the slope | needs a slope; stops on the nearest peak |
# | Nelder–Mead simplex | tumble a triangle of points uphill, with no derivative | stops on a nearby peak |
# | Genetic algorithms | breed and select a population of answers | many evaluations, many settings |
# | **Simulated annealing** | climb, but sometimes step the wrong way, less and less often | needs temperatures and a move |
# | Markov chain Monte Carlo | wander for ever, visiting good answers most | maps the uncertainty rather than finding the peak |
#
# Annealing needs no derivative, copes with many peaks, and works on any kind of answer. Lesson 12 races it against the others.
# By tradition it goes *down*, to the lowest energy. That costs nothing: the highest point of $h$ is the lowest point of $-h$.
#
# ## Summary
#
# - A **likelihood** scores parameters by how probable they make the data. Work with its logarithm.
# - A derivative is exact but seldom solvable. Climbing is quick but stops at a **local** peak.
# - A grid looks everywhere, at a cost that multiplies with every unknown.
# - For hard problems we use a **heuristic**, and give up the proof.
#
# | Symbol | Meaning |
# |---|---|
# | $\theta$ | the probability that a seed is eaten |
# | $\ell$ | the log-likelihood |
# | $\sigma$ | the standard deviation of the noise |
# | $h$ | a test function with many peaks |
#
# **Next:** [worksheet 01](../exercises/01_why_search_is_hard.ipynb), then [lesson 02, cooling schedules](02_cooling_schedules.ipynb).
