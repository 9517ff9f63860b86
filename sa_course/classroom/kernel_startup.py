"""Runs as each kernel starts, through PYTHONSTARTUP: say what to do about a beginner's errors.

It imports nothing of the course, since the kernel may belong to another Python.
"""


def _advise(result: object) -> None:
    from IPython.display import Markdown, display

    error = getattr(result, "error_in_exec", None)
    if type(error) is NameError:
        advice = (
            "If a cell above defines that name, it has not run since the kernel started: choose "
            "**Run ▸ Run All Above Selected Cell**, then run this cell again. If none does, check "
            "the spelling."
        )
    elif isinstance(error, NotImplementedError) or "'ellipsis'" in str(error):
        advice = "This needs an answer that is still blank. Write it, and run its cell first."
    else:
        return
    display(Markdown(f"**What to do.** {advice}"))


if _shell := globals().get("get_ipython"):  # a plain Python prompt runs this file too
    _shell().events.register("post_run_cell", _advise)
