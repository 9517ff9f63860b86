"""Readers of users' files, and the data that ships with the course."""

from pathlib import Path

SHIPPED = Path(__file__).parent / "files"
