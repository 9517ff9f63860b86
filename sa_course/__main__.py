"""`python -m sa_course` is the `sa-course` command."""

from sa_course.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
