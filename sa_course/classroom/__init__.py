"""What students and instructors run from the command line: `start` and `grade`."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the notebooks inside the package; a clone has them beside it.
MATERIAL = _PACKAGE / "material" if (_PACKAGE / "material").is_dir() else _PACKAGE.parent
