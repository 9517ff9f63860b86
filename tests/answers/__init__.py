"""Answers that students might give, one module for each worksheet.

`RIGHT[name]` lists right answers that are written unlike the solution. `WRONG[name]` lists pairs:
the kind of mistake that the check must name, and an answer that makes it.
"""
