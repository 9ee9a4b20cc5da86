# conda env create -f environment.yml, from this folder; then: conda activate labkit; labkit start
name: labkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy>=2,<2.6
  - pandas>=3
  - matplotlib
  - jupyterlab
  - nbval
  - ipywidgets
  - pip
  - pip:
      # From pip, because conda-forge has no current TensorFlow for Windows.
      - "tensorflow-cpu; sys_platform != 'darwin' and platform_machine in 'x86_64 AMD64'"
      - "tensorflow; sys_platform != 'win32' and platform_machine in 'aarch64 arm64'"
      - -e .
