"""Timings and long runs, each started by `python -m benchmarks.NAME`."""
