import re

import nbformat
from playwright.sync_api import expect

from tests.jupyterlab import jupyterlab

START = """import threading, time
from sa_course.demos.background import Background
def slow(x):
    time.sleep(0.001)
    return abs(x)
job = Background(50.0, slow, lambda x, rng: x + rng.normal(), [1] * 10**6, rng=0)
job"""
LOOK = """runs = sum(thread.name == "annealing" for thread in threading.enumerate())
print(f"runs: {runs}, best kept: {abs(job.run.best) == job.run.best_energy < 50}")"""


def test_a_background_run_shares_the_kernel_is_replaced_and_stops(tmp_path, chromium):
    with jupyterlab(tmp_path, chromium) as lab:
        notebook = nbformat.v4.new_notebook(
            cells=list(map(nbformat.v4.new_code_cell, [START, LOOK]))
        )
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, lab.folder / "background.ipynb")
        lab.open("background.ipynb")
        lab.run_all()
        lab.run_all()
        status = lab.notebook.locator(".sa-demo").get_by_role("status")
        expect(lab.notebook).to_contain_text("runs: 1,")
        expect(status).to_contain_text(re.compile(r"Running: \d+,\d+ of"))

        lab.notebook.locator(".sa-demo button").click()
        expect(status).to_contain_text("Stopped")
        lab.notebook.locator(".jp-InputPrompt").nth(1).click()
        lab.page.keyboard.press("Control+Enter")
        expect(lab.notebook).to_contain_text("runs: 0, best kept: True")

        lab.save()
        lab.shut_down_kernels()
        lab.open("background.ipynb")
        expect(lab.notebook.locator(".sa-still img")).to_be_visible()
        assert "model not found" not in lab.notebook.inner_text()
