"""The slider demos: one module for each lesson, over `base.Demo`."""

import inspect
import pkgutil
import re
from collections.abc import Callable
from importlib import import_module
from typing import Any

from IPython.display import Markdown

from sa_course.demos.base import Demo


def catalogue() -> dict[str, list[type[Demo]]]:
    """Return each lesson's demos in their order of appearance, by the lesson's number."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    modules = {n[-2:]: import_module(f"{__name__}.{n}") for n in names if n.startswith("lesson")}
    return {
        number: [demo for demo in vars(module).values() if _is_demo(demo, module.__name__)]
        for number, module in modules.items()
    }


def _is_demo(thing: object, module: str) -> bool:
    return inspect.isclass(thing) and issubclass(thing, Demo) and thing.__module__ == module


def source(*functions: Callable[..., Any]) -> Markdown:
    """Show the package's real code in a lesson, with each docstring cut to its first line."""
    code = "\n\n".join(inspect.getsource(inspect.unwrap(function)) for function in functions)
    code = re.sub(r'"""([^\n]*?)(\n.*?)?"""', r'"""\1"""', code, flags=re.S)
    return Markdown(f"```python\n{code.replace('  # fmt: skip', '')}```")
