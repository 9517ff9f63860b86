"""What every long run shares: a progress bar, and an Interrupt that loses nothing."""

import sys
import threading
from types import TracebackType
from typing import Self

from tqdm import tqdm

INTERRUPTED = (
    "Interrupted: the result is the best found so far. In a loop of runs, only this one is cut "
    "short. To stop them all, interrupt again or restart the kernel."
)


class Progress:
    """A context that shows a bar after two seconds, and turns Interrupt into `.interrupted`."""

    def __init__(self, total: float) -> None:
        self.interrupted = False
        shape = "{percentage:3.0f}% {bar:30} {remaining} left{postfix}"
        self._bar = tqdm(total=total, delay=2, leave=False, bar_format=shape)

    def show(self, done: float, best: float) -> None:
        """Report how much of the total is done, and the best energy so far."""
        if threading.current_thread() is not threading.main_thread():
            return  # its bar would land in whichever cell is running
        self._bar.set_postfix_str(f"best {best:.6g}", refresh=False)
        self._bar.update(min(done, self._bar.total) - self._bar.n)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> bool:
        self._bar.close()
        self.interrupted = kind is KeyboardInterrupt  # a subclass is meant to get through
        if self.interrupted:
            print(INTERRUPTED, file=sys.stderr)
        return self.interrupted
