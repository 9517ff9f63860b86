# %% [markdown]
# # 10 · The hemlock's likelihood
#
# A young western hemlock waits in the shade of an old forest. A forester could fell some of its neighbours to let in the light.
# How much faster would it grow? And is there a point beyond which more light is wasted?
#
# She measures the light and the growth of some saplings. Both answers are then parameters of a curve, and finding them is a
# search for the highest likelihood.
#
# **In this lesson (60 minutes) you will**
#
# | | Minutes |
# |---|---|
# | score a curve by its likelihood, and fit it by hand | 10 |
# | adapt the annealer, and rehearse on data whose truth you know | 15 |
# | say how sure the fit is, and whether the curve suits the data | 25 |
# | fit real measurements, and your own | 10 |

# %%
import math

import numpy as np

from sa_course import Recuit, fit_hemlock, load_hemlock, minimize, plots
from sa_course.problems.hemlock import log_likelihood, simulate

# %% [markdown]
# ## The trees and the curve
#
# Our 77 trees are **simulated**, from a curve that Coates and Burton (1999) published for this species. So we can check our
# answers against the truth. Light is in per cent of full sun; growth is on the published curve's scale.

# %%
trees = load_hemlock()
trees

# %% [markdown]
# In the dark there is no growth. A little light helps a lot, and then each extra per cent helps less. With $L$ for the light,
# a curve that does all this is
#
# $$\mu(L) = \frac{a\,L}{a/s + L}.$$
#
# In deep shade it is nearly the line $sL$, so $s$ is the **slope** at the start. (These are the foresters' letters:
# this $s$ is not lesson 04's, nor this $L$ `Recuit`'s.) In very bright light it approaches $a$, the
# **ceiling**. It gets half-way there at the light $K = a/s$, which we will call the **bend**.


# %%
def curve(light, a, s):
    return a * light / (a / s + light)


# %% [markdown]
# ## The likelihood
#
# No tree lies exactly on the curve. As in lesson 01, suppose that the misses are independent and normal, with the standard
# deviation $\sigma$. Tree $i$ grew by $y_i$, and misses by the **residual** $r_i = y_i - \mu(L_i)$. The log-likelihood is
#
# $$\ell(a, s, \sigma) = \sum_{i=1}^{n} \left[ -\frac12 \left(\frac{r_i}{\sigma}\right)^2 - \ln\left(\sigma\sqrt{2\pi}\right) \right].$$
#
# You will write it in the worksheet. Here we use the course's. This time $\sigma$ is unknown too, which makes three parameters.
#
# **Predict:** under a poor curve, will the likelihood prefer a small $\sigma$ or a large one?

# %%
from sa_course.demos.lesson10 import FitByHand

FitByHand()

# %% [markdown]
# **Move** $\sigma$ first, to answer that. Then tune all three, until you are within 1 of the best.
#
# **Explain:** the first term punishes misses of many $\sigma$, and the second punishes a large $\sigma$ itself. They balance when
# $\sigma$ is the size of a typical miss, so a poor curve needs a large one. You probably also found that $a$ and $s$ cannot be
# tuned one after the other: each change to one spoils the other. We will come back to that.
#
# ## Adapting the annealer
#
# `Recuit` needs three adjustments, and none of them is to its code.
#
# 1. **It minimises.** So the energy is $-\ell$.
# 2. **Some values are nonsense.** A negative $\sigma$ has no logarithm. We put up walls of infinite energy, as in lesson 05.
# 3. **The parameters have different scales.** $a$ is in the hundreds, and $s$ below ten. So each gets its own step.


# %%
def energy(X, data):
    a, s, sigma = X
    allowed = 0 < a < 1000 and 0 < s < 50 and 0 < sigma < 200
    return -log_likelihood(data, a, s, sigma) if allowed else math.inf


# %% [markdown]
# For once the temperatures are easy. A difference in $\ell$ has no unit: 10 is a lot, and 0.01 is nothing that matters.


# %%
def annealed(data):
    Ampli = [10, 0.4, 2]
    return Recuit([100, 1, 50], 10, 0.01, Ampli, 20, 100, J=lambda X: energy(X, data), rng=0)[0]


# %% [markdown]
# ### Rehearse first
#
# A fit always prints some numbers, even when the code is wrong. So before you trust it, choose parameters, simulate data from
# them, and see whether they come back. Start with little noise, where there is no excuse, and then add more.

# %%
print("truth: a = 200, s = 5.0")
for noise in (2, 10, 30, 60):
    a, s, sigma = annealed(simulate(77, a=200, s=5, sigma=noise, rng=1))
    print(f"noise {noise:2}: a = {a:.0f}, s = {s:.1f}, σ = {sigma:.0f}")

# %% [markdown]
# With little noise the truth comes back, so the likelihood and the search both work. With more, the estimates drift. (All four
# rows scale up one draw of noise, so they drift the same way. Another seed could send them the other way.) We will
# see below how much drift to expect.
#
# ### One step for each parameter
#
# The map below shows $\ell$ for each $a$ and $s$, with $\sigma$ at its best. The walk starts at the top right.
#
# **Predict:** if both parameters must share one step size, is there a good choice?

# %%
from sa_course.demos.lesson10 import ClimbTheRidge

ClimbTheRidge()

# %% [markdown]
# **Move** through the run. Then set both steps to about 0.3, and both to about 30, and read how many proposals are accepted.
#
# **Explain:** a step that suits $s$ hardly moves $a$, so the run freezes far from the peak. A step that suits $a$ throws $s$ off
# the ridge, so nearly every proposal is wasted. So give each parameter a step of its own. A few per cent of its size is a good first guess.
#
# ### Letting the solver do it
#
# The course's `minimize` anneals too, but adapts its own steps and temperatures, and slides down to the last decimals. It needs only the bounds, a low and a high for each
# parameter, and passes `args` on to the energy. Its result has the best point in `.x`, and the energy there in `.fun`.

# %%
best = minimize(energy, [(1, 999), (0.1, 49), (1, 199)], args=(trees,), rng=0)
print("a = {:.0f}, s = {:.1f}, σ = {:.0f}".format(*best.x), f"  ℓ = {-best.fun:.2f}")

# %% [markdown]
# Always compare such a result with its bounds. A parameter that sits on one was chosen by you, not by the data.
#
# `fit_hemlock` wraps all this up for any table of this kind. It sets its bounds from the data, and raises an error rather than
# return a fit that is stuck on one. It also knows a short cut: for a given bend, the best $a$ and $\sigma$ have formulas, so
# `minimize` has only the bend to find.

# %%
fit = fit_hemlock(trees, rng=0)
fit.plot()
fit

# %% [markdown]
# The right-hand panel shows the residuals. They should look like nothing at all: no arch, which would mean the wrong curve, and no
# funnel, which would mean that $\sigma$ changes with the light. These come from the very model that we fit, so any pattern is chance. But two trees in deep shade have *shrunk*. Normal noise
# allows that, and a forester might not.
#
# Now we can answer the forester.

# %%
for shade in (10, 40, 80):
    gain = curve(shade + 10, fit.a, fit.s) - curve(shade, fit.a, fit.s)
    print(f"from {shade}% light to {shade + 10}%: growth rises by {gain:.0f}")

# %% [markdown]
# Light is never quite wasted, but the same ten points are worth five times as much to a tree in the shade.
#
# ## How sure are we?
#
# The truth behind these trees is $a = 260.6$, $s = 7.56$ and $\sigma = 22$. We found the peak, and it is not the truth. Another
# 77 trees would put it somewhere else. The demo simulates 20 whole studies, and fits each. The grey dots are the first study's trees.
#
# **Predict:** if the noise doubles, how many times more trees make up for it?

# %%
from sa_course.demos.lesson10 import Recovery

Recovery()

# %% [markdown]
# **Move** the noise to 44, and add trees until the errors in the caption are as small as before. Then go back, and keep the study in the shade,
# below 20% light.
#
# **Explain:** the error grows with $\sigma / \sqrt{n}$, so twice the noise takes about four times the trees. No optimiser can change
# that. And trees in the shade never come near the ceiling, so they say little about $a$: the fitted curves agree where there
# are data, and fan out beyond.
#
# The cloud is tilted, like the ridge on the map. This is the **trade-off** between $a$ and $s$: a higher ceiling with a gentler
# start passes through nearly the same trees.
#
# ### A profile interval
#
# A real study is made only once, so its uncertainty must come from its own likelihood. Fix $a$ at some value, fit *the other
# parameters* again, and note the best $\ell$. Doing that for many values of $a$ gives its **profile**.


# %%
def profile(a):
    others = [(0.1, 49), (1, 199)]
    return -minimize(lambda X: energy([a, *X], trees), others, max_evaluations=600, rng=0).fun


# %% [markdown]
# The values at which the profile is within 1.92 of its peak form an approximate **95% interval**: in about 95 studies out
# of 100, it holds the truth. (The 1.92 is $1.96^2/2$, from the normal curve.) For contrast, we also draw a **slice**, in which $s$ and
# $\sigma$ are not fitted again.

# %%
ceilings, ax = np.linspace(225, 335, 45), plots.panels()
ax.plot(ceilings, [profile(a) - fit.log_likelihood for a in ceilings], label="profile")
sliced = [log_likelihood(trees, a, fit.s, fit.sigma) - fit.log_likelihood for a in ceilings]
ax.plot(ceilings, sliced, "--", label="slice")
ax.axhline(-1.92, color=plots.GREY, linestyle=":", label="1.92 below the peak")
plots.label(ax, "Ceiling, a", "ℓ, relative to its peak", ylim=(-4, 0.3))
plots.legend(ax)

# %% [markdown]
# The slice is far too narrow, because it forgets that $s$ can make up for a change in $a$. The profile walks along the ridge.
# `interval` finds where it crosses the dotted line.

# %%
print("a from {:.0f} to {:.0f}".format(*fit.interval("a")))
print("s from {:.1f} to {:.1f}".format(*fit.interval("s")))

# %% [markdown]
# Both intervals hold the truth. The one for $a$ reaches further up than down, which a "±" could not express.
#
# ### Would a straight line do?
#
# A model with more parameters can fit better by chance alone. **Akaike's information criterion** charges for each parameter:
# $\text{AIC} = 2 \times \text{parameters} - 2\ell$. Lower is better, and a gap above 10 is decisive. A line also has three: an intercept, a slope and
# $\sigma$. `np.polyfit` gives the best line, and the best $\sigma$ is the root mean square of its residuals.

# %%
misses = trees.growth - np.polyval(np.polyfit(trees.light, trees.growth, 1), trees.light)
sigma = np.sqrt(np.mean(misses**2))
line = np.sum(-0.5 * (misses / sigma) ** 2 - np.log(sigma * np.sqrt(2 * np.pi)))
for name, peak in (("curve", fit.log_likelihood), ("line", line)):
    print(f"AIC of the {name}: {2 * 3 - 2 * peak:.1f}")

# %%
ax = plots.panels(height=2.8)
ax.plot(trees.light, misses, "o", color=plots.BLACK, markersize=3.5)
ax.axhline(0)
plots.label(ax, "Light (%)", "Residual from the line")

# %% [markdown]
# The curve wins by far, and here is the arch that shows why. The line promises too much in deep shade and in full sun, and too little between.
#
# ## Comparing with the published values
#
# Our trees were made from the published curve. Getting it back tests our method, and says nothing about the paper. For a
# comparison with other data, Dominique Gravel's BIOS² course on biodiversity modelling has a table of 75 hemlocks (CC BY 4.0).
# With an internet connection, it loads in one line:
#
# ```python
# url = (
#     "https://raw.githubusercontent.com/bios2/bios2.github.io/4e32341605c62399437695176c98970d554bc0b1/"
#     "_BiodiversityModelling/01_probabilities/07-distribution/data/hemlock.txt"
# )
# fit_hemlock(load_hemlock(url))
# ```
#
# | | $a$ | $s$ | $\sigma$ | $\ell$ |
# |---|---|---|---|---|
# | Coates and Burton (1999), as quoted in that course | 260.6 ± 23.3 | 7.56 ± 1.04 | | |
# | What you should get from Gravel's table | 279.1 (245.8 to 325.4) | 7.12 (5.85 to 8.80) | 21.7 | −337.24 |
#
# Both published values lie within the intervals. A line does worse there too, with $\ell = -351.56$. That table looks simulated
# as well, though its source does not say, so read little into the agreement. The paper is in the *Canadian Journal of Forest
# Research*, volume 29, pages 1374–1382.
#
# ## Real measurements
#
# Biochemists know our curve as the Michaelis–Menten law, for the rate of an enzyme's reaction against the concentration of its
# raw material. They call the ceiling $V$, and the bend $K$. Treloar (1974) measured these twelve rates in cells treated with puromycin.

# %%
from sa_course.data.hemlock import load_puromycin

enzyme = fit_hemlock(load_puromycin(), rng=0)
enzyme.plot()
print(f"V = {enzyme.a:.1f}, K = {enzyme.a / enzyme.s:.4f}")

# %% [markdown]
# The slope is in the thousands here, far outside the walls that we built for trees. That is why bounds should come from the data.
# Real residuals are less tidy, too: the two rates at the lowest concentration differ by three times the fitted $\sigma$.
#
# ### Your own
#
# Save a spreadsheet as CSV, drag it into JupyterLab's file list next to this notebook, and name its two columns. Any units will
# do. To show the format, this cell writes a small made-up file first.

# %%
import tempfile
from pathlib import Path

rows = "nitrogen,yield\n10,1.9\n20,3.4\n40,4.7\n80,6.3\n120,6.6\n160,7.2"
example = Path(tempfile.mkdtemp()) / "plots.csv"
_ = example.write_text(rows, encoding="utf-8")

# %%
mine = load_hemlock(example, light="nitrogen", growth="yield")  # for your own: "plots.csv"
my_fit = fit_hemlock(mine, rng=0)
my_fit.plot()
my_fit

# %% [markdown]
# For a curve of another shape, give `minimize` your own energy. With σ at its best, the highest likelihood is the least sum of
# squared residuals. This curve may also be S-shaped, by its power $p$. The bounds of $a$ and $K$ come from the data, so they follow its units.
# The power has no unit. `x0` is a first guess, and is optional.


# %%
def s_curve(x, a, K, p):
    return a * x**p / (K**p + x**p)


def squares(X, data):
    return np.sum((data.growth - s_curve(data.light, *X)) ** 2)


highest, doses = mine.growth.max(), mine.light[mine.light > 0]
limits = [(highest / 10, 10 * highest), (doses.min() / 10, 10 * doses.max()), (0.2, 10)]
least = minimize(squares, limits, x0=[highest, np.median(doses), 1], args=(mine,), rng=0)
for letter, estimate, ends in zip("aKp", least.x, limits, strict=True):
    on_bound = np.isclose(estimate, ends, rtol=0.01, atol=0).any()
    warning = ", on a bound: distrust this fit" if on_bound else ""
    print(f"{letter} = {plots.plain(estimate, 3)}{warning}")

# %%
ax = plots.panels()
along = np.linspace(0, doses.max(), 200)
ax.plot(along, s_curve(along, *least.x))
ax.plot(mine.light, mine.growth, "o", color=plots.BLACK)
plots.label(ax, *mine.labels, title=f"Sum of squares: {plots.plain(least.fun, 3)}")

# %% [markdown]
# These likelihoods have one smooth peak, so a method that follows the slope would find it too. Lesson 12 races the two kinds. What you
# have practised here carries over unchanged to models with many peaks, where annealing is needed.
#
# ## Summary
#
# - To fit a model, anneal $-\ell$, with walls round the values that make sense and a step for each parameter.
# - Rehearse on simulated data first, and distrust a fit that sits on a bound.
# - The peak is not the truth. A **profile** interval allows for the trade-offs between parameters; a slice does not.
# - Look at the residuals, and compare models by AIC.
#
# | Symbol | Meaning |
# |---|---|
# | $L$, $y$, $\mu$ | the light, the growth measured, and the growth on the curve |
# | $a$, $s$, $K = a/s$ | the ceiling, the slope at the start, and the bend |
# | $r$, $\sigma$ | a residual, and the standard deviation of the noise |
# | $\ell$ | the log-likelihood |
#
# **Next:** write the likelihood and your own fit in [worksheet 10](../exercises/10_hemlock_likelihood.ipynb). Then
# [lesson 11](11_beyond_parameters.ipynb) anneals things that are not parameters at all.
