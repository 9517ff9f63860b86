"""What to do about the errors that beginners meet, in a check or in any cell."""

import re

RUN_ABOVE = (
    "If a cell above sets that name, it has failed or has not run since the kernel started: choose "
    "Run ▸ Run All Above Selected Cell. If none does, check the spelling. Text needs quotes."
)
COMMA = "Is there a comma in a number? Write 210,000 as `210_000`, and a half as `0.5`."
ONE_BY_ONE = "Compare its values one by one, or compare its `max` or `min`."
ADVICE = {  # by a pattern in the error: the first that fits
    "NameError: name '[a-d]'": f'If that is your choice, put it in quotes, like `"a"`. {RUN_ABOVE}',
    "NameError: name '(math|itertools)'": "Import it first, or run the cell above that does.",
    "NameError: name '(inf|ln|log|exp|sqrt|pi|sin|cos)'": "Put `np.` in front, as in `np.inf`, or `np.log` for ln.",
    "NameError": RUN_ABOVE,
    "UnboundLocalError": "The line that sets that name never ran. Give it a first value, above the loop or the `if`.",
    "NoneType": "Something gave back None: a function with no `return`, or `print`, `.append`, `.reverse` or "
    "`.sort`, which return nothing.",
    "list_reverseiterator": "`reversed` gives no list. Reverse a list with `[::-1]`.",
    "NotImplementedError|'ellipsis'": "This needs an answer that is still blank. Write it, and run its cell.",
    "KeyboardInterrupt": "You stopped it. If it seemed endless, does each `while` loop change what it tests?",
    "leading zeros": COMMA,
    "invalid decimal literal": "Write the `*`: 2P is `2 * P`.",
    "outside function": "Indent that line, to put it inside the function.",
    "(Syntax|Indentation|Tab)Error": "Look for a missing colon or bracket, or a line indented wrongly. "
    "Until this cell runs, a check sees your earlier answer.",
    "OverflowError": "That is an overflow: exp cannot take a number above about 700. Accept a "
    "downhill move first, so that exp only ever sees a negative number.",
    "math domain|positive input": "log needs a number above 0, and a long product rounds to 0: add logs instead.",
    "arrays can be converted to Python scalars": "`math` takes one number. For an array, use numpy's function.",
    "'(Run|Route|Reserve|Network)'|array is 0-dimensional": "If you gave a whole result, give its part: "
    "`.best`, `.path`, `.energies`, `.chosen` or `.links`.",
    "no attribute 'ln'": "The natural logarithm is called `log`.",
    r"ufunc 'bitwise_xor'|for \^": "In Python a power is `**`, not `^`.",
    "boolean subtract": "Compare True and False with `!=`, or convert them with `.astype(int)`.",
    "out of bounds for axis": "Positions end at len - 1. In a table, is it the row or the column that you mean?",
    "index out of range": "Positions end at len - 1, and an empty list has none, not even -1. "
    "Only if they should go round, use `% len(...)`.",
    "AxisError|cannot be interpreted as an integer": "A whole number is wanted there. For the larger of two "
    "values, use `max(a, b)`: `np.max` takes one list.",
    "a must be a positive integer": "`rng.choice` takes one list, as in `rng.choice([-1, 1])`.",
    "object is not iterable": "That is one number, where a list or a point is wanted.",
    "'Trees' object": "Its columns are `data.light` and `data.growth`.",
    "inhomogeneous shape": "Lists of unequal lengths make no array. Take them one at a time, in a loop.",
    "'(builtin_function_or_method|method|function|cython_function_or_method)'": "A function is used as a "
    "value. To call it, put brackets after its name.",
    r"'(int|float|numpy\.\w+)' object is not callable": "Brackets after a number try to call it. Write the `*`. "
    "If it should be a function, a cell has given its name to a number.",
    "truth value of an array": f"A whole array is neither true nor false. {ONE_BY_ONE} Join masks as "
    "in `(a < 0) | (b < 1)`, and to find the best of several points, give `min` a `key=`.",
    "between instances of ('list' and '(int|float)'|'(int|float)' and 'list')": "A list cannot be "
    f"compared with a number. {ONE_BY_ONE}",
    "operand.*'tuple'|exactly one argument|sqrt.. takes|follows keyword": COMMA,
    "multiply sequence": f"A list does no arithmetic: make it an array, with `np.array(...)`. {COMMA}",
    "operand.*'list'|concatenate list|'list' object has no attribute '(shape|sum|T|ravel|mean)'"
    "|list indices must be integers or slices, not tuple": "That is a plain list. Take its items one "
    "at a time, or make it an array, with `np.array(...)`.",
    "format string passed to (numpy.ndarray|list)": "That is an array, where one number is wanted. For an "
    "array of one, take `x[0]`.",
    "could not be broadcast": "Two arrays have different lengths: print their `.shape`. Beware that a "
    "number times a plain list repeats the list, and that one point joins a list by `.append`.",
    "missing . required positional": "If you hold a point and the function wants its coordinates, write "
    "`f(*X)`. To pass on a function that needs more than X, wrap it: `lambda X: f(X, data)`.",
    "positional arguments? but|required keyword-only": "Compare the call with the `def` line. Arguments "
    "after a lone `*` need their names, as in `rng=rng`, and a point goes in one list: `f([x, y])`.",
}  # fmt: skip


def advise(error: BaseException) -> str:
    """Return what to do about `error`, or nothing if it is not a usual one."""
    said = f"{type(error).__name__}: {error}"
    fits = [tip for pattern, tip in ADVICE.items() if re.search(pattern, said)]
    return fits[0] if fits else ""
