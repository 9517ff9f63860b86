"""Runs as each kernel starts, through PYTHONSTARTUP, and so imports only inside its functions."""


def _advise(result: object) -> None:
    """Under a usual error, say what to do."""
    error = getattr(result, "error_before_exec", None) or getattr(result, "error_in_exec", None)
    if error is None:
        return
    try:
        from sa_course.checks.advice import advise
    except ImportError:  # the kernel belongs to another Python
        return
    from IPython.display import Markdown, display

    if advice := advise(error):
        display(Markdown(f"**What to do.** {advice}"))


def _count_interrupts(cell: object) -> None:
    """A run survives an Interrupt, so a loop of runs would survive them all. Let the second through."""
    import signal
    import threading

    class SecondKeyboardInterrupt(KeyboardInterrupt):
        pass

    def interrupt(*ignored: object) -> None:
        raise next(first, SecondKeyboardInterrupt)

    first = iter([KeyboardInterrupt])
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, interrupt)


if _shell := globals().get("get_ipython"):  # a plain Python prompt runs this file too
    _shell().events.register("post_run_cell", _advise)
    if hasattr(_shell(), "kernel"):
        _shell().events.register("pre_run_cell", _count_interrupts)
