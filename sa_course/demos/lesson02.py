"""Lesson 02: cooling schedules."""

import numpy as np
from matplotlib.axes import Axes

from sa_course import exponential_schedule, linear_schedule, plots
from sa_course.aliases import Array
from sa_course.demos.base import Demo
from sa_course.demos.controls import Controls, Scrubber, log_slider, slider
from sa_course.demos.recording import Film, film
from sa_course.problems.landscapes import bumpy
from sa_course.problems.vectors import step


class CoolingBall(Demo):
    title = "A ball in a cooling landscape"
    show = "Press Stop to rewind, and Play. Then cut the proposals to 100, and go through a few runs at the last frame."
    ask = "At what temperature does the ball choose its dip?"

    def controls(self) -> Controls:
        return {
            "frame": Scrubber("Progress (%)", 100, value=15, interval=120),
            "proposals": log_slider("Proposals", 10_000, 100, 10_000),
            "seed": slider("Seed", 2, 1, 20),
        }

    def compute(self, proposals: float, seed: int) -> tuple[Film, Array]:
        schedule = exponential_schedule(10, 0.02, round(proposals))
        run = film(9.2, bumpy, step, schedule, seed, last_frame=min(len(schedule), 2000))
        return run, np.array(run.states)

    def backdrop(self, ground: Axes, history: Axes, result: tuple[Film, Array]) -> None:
        run, positions = result
        reach = max(14, np.abs(positions).max() + 1)
        plots.curve(ground, bumpy, -reach, reach)
        plots.trace(history, positions, "x", steps=run.steps, color=plots.GREY)
        history.set_ylim(-reach, reach)

    def draw(self, ground: Axes, history: Axes, result: tuple[Film, Array], frame: int) -> str:
        run, positions = result
        now = frame * (len(positions) - 1) // 100
        x, T = positions[now], run.temperature(now)
        recent = positions[max(0, now - len(positions) // 15) : now + 1]
        ground.plot(recent, bumpy(recent), ".", color=plots.SKY)
        ground.plot(x, bumpy(x), "o", color=plots.RED, markersize=13)
        history.plot(run.steps[now], x, "o", color=plots.RED, markersize=10)
        stage = "Exploring" if T > 2 else "Drafting" if T > 0.5 else "Refining"
        return f"{stage}: T = {T:.3g}, and the ball is at x = {x:.2f}. Blue marks its recent positions."


class TwoSchedules(Demo):
    title = "Linear and exponential cooling"
    show = "Lower the last temperature from 50 to 0.01, and watch the bars."
    ask = "Which schedule takes any notice of the last temperature?"
    widths = (1.5, 1)
    styles = {"linear": {"color": plots.BLUE}, "exponential": {"color": plots.ORANGE, "ls": "--"}}

    def controls(self) -> Controls:
        return {
            "last": log_slider("Last temperature", 20, 0.01, 50),
            "n": slider("Levels", 10, 2, 100),
        }

    def backdrop(self, stairs: Axes, bars: Axes) -> None:
        plots.label(stairs, "Share of the run (%)", "Temperature", xlim=(0, 100), ylim=(-3, 105))
        plots.legend(stairs, self.styles | {"midway": {"color": plots.GREY, "ls": ":"}})
        plots.label(bars, "Schedule", "Time above midway (%)", xlim=(-0.6, 1.6), ylim=(0, 100))
        bars.set_xticks([0, 1], list(self.styles))

    def draw(self, stairs: Axes, bars: Axes, last: float, n: int) -> str:
        midway, said = (100 + last) / 2, []
        stairs.axhline(midway, color=plots.GREY, linestyle=":")
        laws = zip((linear_schedule, exponential_schedule), self.styles.items(), strict=True)
        for place, (law, (name, style)) in enumerate(laws):
            T = law(100, last, n)
            hot = 100 * np.mean(T > midway * (1 + 1e-12))
            stairs.plot(
                np.linspace(0, 100, n + 1), [*T, T[-1]], drawstyle="steps-post", lw=2, **style
            )
            bars.plot([place, place], [0, hot], color=style["color"], lw=50, solid_capstyle="butt")
            said.append(f"{name} cooling {hot:.0f}% hot and {100 - hot:.0f}% cold")
        return f"Either side of T = {midway:.3g}: {said[0]}; {said[1]}."


class PowerLaw(Demo):
    title = "The law T → T**0.99"
    show = "Drag the first temperature from 1000 down to 0.01."
    ask = "This law is meant to cool. Where does it end, and what does it do to a cold start?"
    widths = (1,)

    def controls(self) -> Controls:
        return {
            "first": log_slider("First temperature", 1000, 0.01, 1000),
            "power": slider("Power", 0.99, 0.95, 0.999, 0.001),
        }

    def backdrop(self, ax: Axes) -> None:
        plots.label(ax, "Level", "Temperature", yscale="log", xlim=(0, 600), ylim=(1e-3, 2e3))
        ax.minorticks_off()
        product = {"color": plots.ORANGE, "linestyle": "--"}
        plots.legend(ax, {"T → T**power": {"color": plots.BLUE}, "T → T * power": product})

    def draw(self, ax: Axes, first: float, power: float) -> str:
        factors = power ** np.arange(601)
        ax.plot(first**factors, color=plots.BLUE, linewidth=2)
        ax.plot(first * factors, color=plots.ORANGE, linewidth=2, linestyle="--")
        return (
            f"After 600 levels, T**{power:g} has taken {first:.4g} to {first ** factors[-1]:.4g}."
        )
