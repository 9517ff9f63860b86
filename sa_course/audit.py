"""How `anneal` calls a move and an energy, with the spot checks that catch a faulty one."""

import functools
import inspect
import io
import math
import pickle
import statistics
from collections.abc import Callable
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from sa_course import validation as valid

MOVE_IN_PLACE = (
    "move changed its state in place, so a rejected proposal could not be undone. "
    "Copy the state first (new = state.copy()), change the copy, and return it. If it holds "
    "lists or arrays, copy those that change too, or use new = copy.deepcopy(state)."
)
ENERGY_IN_PLACE = (
    "energy changed its state in place, so the state no longer has the energy that was returned. "
    "Work on a copy: write x = x - 3, for example, and not x -= 3."
)


class Proposal(NamedTuple):
    """A new state with its energy minus the old one's, which spares `anneal` a call of `energy`."""

    state: Any
    delta: float


class Auditor:
    """Makes a run's proposals, and checks some of them: often at first, then one in 256."""

    def __init__(
        self, energy: Callable[[Any], float], move: Callable[..., Any], rng: np.random.Generator
    ) -> None:
        self._energy, self._move = valid.function("energy", energy), valid.function("move", move)
        self._rng, self._summed = rng, False
        self._done = self._unchecked = self._next_delta_check = self._suspicious_until = 0
        self._changes: list[float] = []

    def propose(self, state: Any, current: float) -> tuple[Any, float, float]:
        """Return a proposal from a state of energy `current`, its energy, and the difference."""
        self._unchecked -= 1
        if self._unchecked > 0:
            move, energy = self._move, self._energy
            proposal = move(state, self._rng)
        else:
            proposal, energy = self._checked_move(state, current), self._checked_energy
        if isinstance(proposal, Proposal):
            proposal, delta = proposal.state, proposal.delta
            if type(delta) is not float:
                delta = valid.number("A Proposal's delta", delta)
            new, self._summed = current + delta, True
        else:
            if type(new := energy(proposal)) is not float:
                new = valid.number("The result of energy", new)
            delta = new - current
        if proposal is state and delta and not self._suspicious_until:
            # Changed in place, or a noisy energy? Checking every proposal for a while will tell.
            self._unchecked, self._suspicious_until = 0, self._done + 10_000
        return proposal, new, delta

    def starting_energy(self, state: Any) -> float:
        """Return the energy of the start, which must be finite."""
        return valid.starting_energy("The result of energy", self._checked_energy(state))

    def exact_energy(self, state: Any, known: float) -> float:
        """Return the energy of `state` afresh, if `known` is a sum, with its rounding errors."""
        return self._value(state) if self._summed else known

    def _value(self, state: Any) -> float:
        return valid.number("The result of energy", self._energy(state))

    def _checked_energy(self, state: Any) -> float:
        before, value = _fingerprint(state), self._value(state)
        # Filling a cache changes a state too, but leaves its energy alone.
        if _fingerprint(state) != before and value < math.inf and self._value(state) != value:
            raise ValueError(ENERGY_IN_PLACE)
        return value

    def _checked_move(self, state: Any, current: float) -> Any:
        self._unchecked = (
            min(1 + self._done // 4, 256) if self._done >= self._suspicious_until else 1
        )
        self._done += self._unchecked
        before, proposal = _fingerprint(state), self._move(state, self._rng)
        if _fingerprint(state) != before and (
            proposal is state or self._differ(self._value(state) - current, 0, current)
        ):
            raise ValueError(MOVE_IN_PLACE)
        if proposal is None:
            raise TypeError("move returned None. End it with `return`, followed by the new state.")
        if isinstance(proposal, Proposal) and self._done >= self._next_delta_check:
            self._next_delta_check = self._done + self._done // 4
            self._check_delta(state, proposal)
        return proposal

    def _check_delta(self, state: Any, proposal: Proposal) -> None:
        if not math.isfinite(delta := valid.number("A Proposal's delta", proposal.delta)):
            return
        old, new = self._value(state), self._checked_energy(proposal.state)
        if self._differ(new - old, delta, old) and self._value(state) == old:  # or it is noise
            raise ValueError(
                f"move reported a difference of {delta:.6g}, but the energy changes by "
                f"{new - old:.6g}. Report energy(new) - energy(old), or return the state alone."
            )
        if abs(new - old) > 1e-14 * abs(old):
            self._changes.append(abs(new - old))

    def _differ(self, change: float, claim: float, energy: float) -> bool:
        """Are two differences from `energy` further apart than rounding explains?"""
        size = abs(energy) + abs(claim)
        allowed = 1e-6 * size + 1e-12  # enough for single precision
        if len(self._changes) >= 4:  # in a large offset or a small unit, that would hide any fault
            allowed = min(allowed, 1e-14 * size + statistics.median(self._changes) / 10)
        return not abs(change - claim) <= allowed


class _Fingerprinter(pickle.Pickler):
    def reducer_override(self, part: Any) -> Any:
        if isinstance(part, type | FunctionType) and part is not str:
            return str, (repr(part),)  # a lambda or a local class has no pickle
        if cached := _cached_properties(part.__class__):
            items = {name: value for name, value in vars(part).items() if name not in cached}
            return str, (), items
        return NotImplemented


@functools.lru_cache
def _cached_properties(kind: type) -> set[str]:
    members = inspect.getmembers_static(kind)
    return {name for name, member in members if isinstance(member, functools.cached_property)}


def _fingerprint(state: Any) -> bytes:
    """Return bytes that change whenever any part of a state of any kind does."""
    stream = io.BytesIO()
    _Fingerprinter(stream).dump(state)
    return stream.getvalue()
