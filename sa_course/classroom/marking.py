"""Marking a class: a watched process for each submission, several at once."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil
from tqdm import tqdm

from sa_course.checks.feedback import Feedback
from sa_course.classroom.submissions import Submission, Worksheet

RUNNER = "import sys; from sa_course.classroom.runner import main; main(*sys.argv[1:])"
TICK = 0.1  # seconds between looks at a process
ASLEEP = 0.02  # a step with a smaller share of a processor is waiting, not working


@dataclass(frozen=True)
class _Rules:
    seconds: float
    megabytes: float
    shared: str  # a folder for matplotlib's list of fonts, which is slow to make
    cancelled: Event = field(default_factory=Event)


def mark(submissions: Sequence[Submission], jobs: int, seconds: float, megabytes: float) -> None:
    """Fill in each submission's feedback. `seconds` limits each statement and each check."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as shared, ThreadPoolExecutor(jobs) as pool:
        rules = _Rules(seconds, megabytes, shared)
        try:
            work = [pool.submit(_mark, s, s.worksheet, rules) for s in submissions if s.worksheet]
            for done in tqdm(as_completed(work), "Marking", len(work), unit="notebook"):
                done.result()
        finally:
            rules.cancelled.set()


def _mark(submission: Submission, sheet: Worksheet, rules: _Rules) -> None:
    """Run the submission, and after each step that proves fatal, run it afresh without that."""
    fatal: dict[str, str] = {}
    variables = {question.name: question.variable for question in sheet.questions}
    job = {"code": submission.code, "blank": sheet.code, "variables": variables, "fatal": fatal}
    while not rules.cancelled.is_set():
        last, reason = _attempt(json.dumps(job), rules)
        if last.startswith("[") and last.endswith("]"):
            verdicts, submission.errors = json.loads(last)
            submission.feedback = {verdict["name"]: Feedback(**verdict) for verdict in verdicts}
            return
        if not last.isdigit() or last in fatal:
            submission.problem = f"Not marked: running it {reason}."
            return
        fatal[last] = reason


def _attempt(job: str, rules: _Rules) -> tuple[str, str]:
    """Run one process. Return the last line of its log, and why it ended if that was too soon."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        job_file, log, scratch = (Path(folder, name) for name in ("job", "log", "scratch"))
        job_file.write_text(job, encoding="utf-8")
        log.touch()
        scratch.mkdir()
        process = subprocess.Popen(
            [sys.executable, "-c", RUNNER, job_file, log],
            cwd=scratch, env=_environment(scratch, rules.shared),
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )  # fmt: skip
        family = {psutil.Process(process.pid)}
        try:
            reason = _watch(process, family, log, rules)
        finally:
            for member in family:
                with suppress(psutil.Error):
                    member.kill()
            process.wait()
        return "".join(log.read_text(encoding="utf-8").splitlines()[-1:]), reason


def _watch(process: subprocess.Popen, family: set[psutil.Process], log: Path, rules: _Rules) -> str:
    """Wait until the process ends or breaks a limit, and add those that it starts to `family`."""
    (head,) = family
    used: dict[psutil.Process, float] = {}
    logged, start, waited = 0, 0.0, 0.0
    while not rules.cancelled.is_set():
        with suppress(subprocess.TimeoutExpired):
            process.wait(TICK)
            break
        memory = 0
        with suppress(psutil.Error):
            family.update(head.children(recursive=True))
        for member in family:
            with suppress(psutil.Error):
                used[member] = sum(member.cpu_times()[:2])
                memory += member.memory_info().rss
        size = log.stat().st_size
        if size != logged or not size:  # a new step, or Python is still starting
            logged, start, waited = size, sum(used.values()), 0.0
        worked, waited = sum(used.values()) - start, waited + TICK
        if memory > rules.megabytes * 1e6:
            return f"took more than {rules.megabytes:g} MB of memory"
        if worked > rules.seconds or (waited > rules.seconds and worked < ASLEEP * waited):
            return f"was stopped after {rules.seconds:g} seconds"
    return "made Python quit"


def _environment(scratch: Path, shared: str) -> dict[str, str]:
    """Return what Python needs to start, and nothing else of the instructor's."""
    return {
        **{name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ},  # Windows
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(scratch)),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1"),
        "PATH": os.defpath,
        "PYTHONPATH": os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "MPLBACKEND": "agg",
        "MPLCONFIGDIR": shared,
    }
