"""What `check` and `hint` return, and how it looks in a notebook."""

import html
import re
from dataclasses import dataclass
from typing import Literal

Outcome = Literal["not attempted", "crashed", "wrong", "right"]
LOOKS = {  # a sign and a word as well as a colour, for colour-blind readers
    "not attempted": ("○ Not attempted", "#999999"),
    "crashed": ("⚠ Crashed", "#E69F00"),
    "wrong": ("✗ Not yet", "#D55E00"),
    "right": ("✓ Right", "#009E73"),
}


def box(heading: str, text: str, colour: str) -> str:
    """Return a tinted box that suits light and dark themes. Backticks mark code in `text`."""
    body = re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(text))
    body = re.sub(r"(?m)((?:^    .*\n?)+)", r'<pre style="margin: 0.3em 0">\1</pre>', body)
    style = f"border-left: 6px solid {colour}; background: {colour}22; padding: 0.6em 1em"
    return (
        f'<div class="sa-box tex2jax_ignore mathjax_ignore" style="{style}; white-space: pre-wrap">'
        f"<b>{html.escape(heading)}</b> {body}</div>"
    )


@dataclass(frozen=True, repr=False)
class Feedback:
    """The verdict on one answer. It is true only if the answer is right."""

    name: str
    outcome: Outcome
    message: str
    mistake: str = ""  #: a few words that name the kind of mistake

    @property
    def passed(self) -> bool:
        """Whether the answer is right."""
        return self.outcome == "right"

    def __bool__(self) -> bool:
        return self.passed

    def _parts(self) -> tuple[str, str]:
        named = f": {self.mistake}" if self.outcome == "wrong" else ""
        offer = "" if self.passed else f'\nFor a hint, run `hint("{self.name}")`.'
        if self.outcome in ("wrong", "crashed"):
            offer += " After a change, run your own cell before this one."
        return f"{LOOKS[self.outcome][0]}{named}.", self.message + offer

    def __repr__(self) -> str:
        return " ".join(self._parts())

    def _repr_html_(self) -> str:
        return box(*self._parts(), LOOKS[self.outcome][1])


@dataclass(frozen=True, repr=False)
class Hint:
    """One of an exercise's hints."""

    name: str
    step: int
    steps: int
    message: str

    def _parts(self) -> tuple[str, str]:
        offer = f'\nFor more, run `hint("{self.name}", {self.step + 1})`.'
        return f"Hint {self.step} of {self.steps}.", self.message + offer * (self.step < self.steps)

    def __repr__(self) -> str:
        return " ".join(self._parts())

    def _repr_html_(self) -> str:
        return box(*self._parts(), "#0072B2")
