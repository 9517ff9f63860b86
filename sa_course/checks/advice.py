"""What to do about the errors that beginners meet, in a check or in any cell."""

import difflib
import linecache
import re
import traceback
from types import FrameType

from sa_course.checks.cutoff import is_students, module_of

RUN_ABOVE = (
    "If a cell above sets that name, it has failed or has not run since the kernel started: choose "
    "Run ▸ Run All Above Selected Cell. If none does, check the spelling."
)
COMMA = "Is there a comma in a number? Write 210,000 as `210_000`, and a half as `0.5`."
GAP = "A hint's `___` is a gap for you to fill. Replace each one with your own code."
LIST_FOR_POINT = (
    "A whole list of points has taken the place of one. Add a level's points to L with `+=`, not "
    "with `append`, and go on from `L[-1]`."
)
ONE_BY_ONE = "Compare its values one by one, or compare its `max` or `min`."
ADVICE = {  # by a pattern in the error and, after a line break, the line of code: the first that fits
    r"\n.*___": GAP,
    r"(tuple|sequence|argument|takes).*\n.*(\d, ?000\b|\b0,\d)": COMMA,
    r"NameError: name '([a-d])'.*\n\w+ *= *\1$": 'Put your choice in quotes, like `"a"`.',
    "NameError: name '(math|itertools|np|random|statistics|scipy)'": "That module has not been imported.",
    "NameError: name '(inf|ln|log|exp|sqrt|pi|sin|cos|cosh|mean|median)'": "Put `np.` in front, as in "
    "`np.inf`, or `np.log` for ln.",
    "NameError: name '(true|false)'": "Python writes `True` and `False` with a capital.",
    r"ValueError: Xinit.*not \[\[": LIST_FOR_POINT,
    "UnboundLocalError": "The line that sets that name never ran. Give it a first value, above the loop or the `if`.",
    "NoneType": "Something gave back None: a function with no `return`, or `print`, `.append`, `.reverse` or "
    "`.sort`, which return nothing.",
    "list_reverseiterator": "`reversed` gives no list. Reverse a list with `[::-1]`.",
    "NotImplementedError|'ellipsis'": "This needs an answer that is still blank.",
    "KeyboardInterrupt": "You stopped it. If it seemed endless, does each `while` loop change what it tests?",
    "leading zeros": COMMA,
    "invalid decimal literal": "Write the `*`: 2P is `2 * P`.",
    "outside function": "Indent that line, to put it inside the function.",
    "(Syntax|Indentation|Tab)Error": "Look for a missing colon or bracket, or a line indented wrongly. "
    "Until this cell runs, a check sees your earlier answer.",
    r"math range error\n.*exp": "That is an overflow: exp cannot take a number above about 700. Its "
    "argument is large and positive here: a downhill move has reached it, or a sign is wrong.",
    "OverflowError.*(too large|out of range)": "No float is above about 1e308. Whole numbers have no "
    "limit, and stay whole if you divide them with `//`.",
    "ZeroDivisionError": "Something that this line divides by is 0.",
    "RecursionError": "The function calls itself without end. Did you mean another of the same name?",
    "(too many|not enough) values to unpack|cannot unpack": "The names left of `=` or `in` must be as "
    "many as the items that they take.",
    "(indices must be integers|only integers|integer scalar arrays|must be of integer).*float": "A "
    "position must be a whole number, and `/` or `uniform` gives a float.",
    "'(list|tuple|numpy.ndarray)' object is not callable": "Round brackets call a function. An item is "
    "picked with square ones.",
    "'(function|method|builtin_function_or_method)' object is not (subscriptable|iterable)": "That is "
    "a function. Call it, with its arguments in round brackets, and use its result.",
    "'numpy.ndarray' object has no attribute '(append|index|reverse|remove|pop)'": "That is an array, "
    "and only a list has that method.",
    "matmul|not aligned": "For `A @ B`, a row of A must be as long as a column of B. Print their `.shape`.",
    "Cannot cast ufunc": "An array of integers cannot take fractions. Make it one of floats.",
    "not subscriptable|invalid index to scalar|has no len": "That is one number, where a list is wanted.",
    r"(math domain|positive input).*\n.*log\(.*(\*\*|prod)": "log needs a number above 0, and a long product "
    "rounds to 0: add logs instead.",
    "math domain|(positive|nonnegative) input": "log needs a number above 0, and sqrt one that is not negative.",
    r"converted to Python scalars.*\n.*\bmath\.": "`math` takes one number. For an array, use numpy's function.",
    "converted to Python scalars": "Something on this line takes one number, and was given an array.",
    "'(Run|Route|Reserve|Network)'|array is 0-dimensional": "If you gave a whole result, give its part: "
    "`.best`, `.path`, `.energies`, `.chosen` or `.links`.",
    "no attribute 'ln'": "The natural logarithm is called `log`.",
    r"ufunc 'bitwise_xor'|for \^": "In Python a power is `**`, not `^`.",
    "boolean subtract": "Compare True and False with `!=`, or convert them with `.astype(int)`.",
    "out of bounds for axis": "Positions end at len - 1. Axis 0 counts the rows, and axis 1 the columns.",
    "index out of range": "Positions end at len - 1, and an empty list has none, not even -1. "
    "Only if they should go round, use `% len(...)`.",
    r"(AxisError|as an integer).*\n.*np\.(max|min)\(": "`np.max` takes one list. For the larger of two "
    "values, use `max(a, b)`, or `np.maximum` for arrays.",
    "cannot be interpreted as an integer": "A whole number is wanted there.",
    "a must be a positive integer": "`rng.choice` takes one list, as in `rng.choice([-1, 1])`.",
    "object is not iterable": "That is one number, where a list or a point is wanted.",
    "'Trees' object": "Its columns are `data.light` and `data.growth`.",
    "inhomogeneous shape": "Lists of unequal lengths make no array. Take them one at a time, in a loop.",
    "'(builtin_function_or_method|method|function|cython_function_or_method)'": "A function is used as a "
    "value. To call it, put brackets after its name.",
    r"'(int|float|numpy\.\w+)' object is not callable": "Brackets after a number try to call it. Write the `*`. "
    "If it should be a function, a cell has given its name to a number.",
    r"truth value of an array.*\n.*\b(min|max)\(\w+\)": "Arrays have no order. To find the best of several "
    "points, give `min` a `key=`.",
    "truth value of an array": "A whole array is neither true nor false, so `if`, "
    "`and`, `min` and `max` cannot judge one. Compare single values, or use `np.all`, `np.maximum` or `&`.",
    "between instances of ('list' and '(int|float)'|'(int|float)' and 'list')": "A list cannot be "
    f"compared with a number. {ONE_BY_ONE}",
    "multiply sequence": "A list does no arithmetic: make it an array, with `np.array(...)`.",
    "operand.*'list'|concatenate list|'list' object has no attribute '(shape|sum|T|ravel|mean)'"
    "|list indices must be integers or slices, not tuple": "That is a plain list. Take its items one "
    "at a time, or make it an array, with `np.array(...)`.",
    "format string passed to (numpy.ndarray|list)": "That is an array, where one number is wanted. For an "
    "array of one, take `x[0]`.",
    "could not be broadcast": "Two arrays have different lengths: print their `.shape`. Beware that a "
    "number times a plain list repeats the list, and that one point joins a list by `.append`.",
    "missing . required keyword-only": "Hand that argument on by name, as in `rng=rng` or `J=J`.",
    r"missing . required positional.*\n.*\w\(\w+\)": "If you hold a point and the function wants its "
    "coordinates, write `f(*X)`. To pass on a function that needs more than X, wrap it: `lambda X: f(X, data)`.",
    "positional argument|unexpected keyword": "Compare the call with the `def` line. Arguments "
    "after a lone `*` need their names, as in `rng=rng`, and a point goes in one list: `f([x, y])`.",
}  # fmt: skip


def _inside_the_course(error: BaseException, tip: str) -> str:
    """Return `tip`, fitted to an error that arose in a function of the course's, if this one did."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    last = max((k for k, frame in enumerate(frames) if is_students(frame)), default=len(frames))
    called = frames[last + 1] if last + 1 < len(frames) else None
    if not called or not re.match(r"sa_course\.(?!checks)", module_of(called)):
        return tip
    name = called.f_code.co_name
    if arrays := _arrays_for_numbers(called):
        return (
            f"The course's `{name}` takes one number for `{arrays[0]}`, and you gave it several. "
            "If each item needs its own, write the formula out with numpy's functions."
        )
    return f"That happened inside the course's `{name}`, so look at what you gave it. {tip}"


def _arrays_for_numbers(frame: FrameType) -> list[str]:
    types = getattr(frame.f_globals.get(frame.f_code.co_name), "__annotations__", {})
    numbers = [name for name, kind in types.items() if kind is float]
    return [name for name in numbers if getattr(frame.f_locals.get(name), "size", 1) > 1]


def advise(error: BaseException) -> str:
    """Return what to do about `error`, or nothing if it is not a usual one."""
    frames = [(f, line) for f, line in traceback.walk_tb(error.__traceback__) if is_students(f)]
    line = linecache.getline(frames[-1][0].f_code.co_filename, frames[-1][1]) if frames else ""
    line = getattr(error, "text", None) or line  # a SyntaxError has no frame
    said = f"{type(error).__name__}: {error}".replace("\n", " ") + f"\n{str(line).strip()}"
    for pattern, tip in ADVICE.items():
        if re.search(pattern, said):
            return _inside_the_course(error, tip)
    if not (isinstance(error, NameError) and frames):
        return ""
    frame, name = frames[-1][0], str(error.name)
    if frame.f_code.co_name == "<module>":
        return RUN_ABOVE
    if f"{name}(" in line:
        return f"No function is called `{name}`. Check its spelling, or define or import it first."
    close = difflib.get_close_matches(name, frame.f_locals, 1, 0.7)
    has = f" It does have `{close[0]}`." if close else ""
    return f"Your function uses `{name}`, but never gives it a value.{has}"
