# conda env create -f environment.yml && conda activate sa-course && sa-course start
name: sa-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipywidgets>=8.1.2
  - jupyterlab>=4.2
  - matplotlib-base>=3.10.7
  - nbval>=0.11
  - numba>=0.60
  - numpy>=1.26
  - psutil>=5.9
  - scipy>=1.12
  - tqdm>=4.66
  - pip
  - pip:
      - --editable .
