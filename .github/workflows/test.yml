name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: python:3.11-bookworm # Debian, whose chromium is a plain package
      options: --privileged # bubblewrap makes namespaces and mounts, which Docker forbids by default
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*' # the install test clones this checkout
      - run: bash .ci/run

  # What a student does on each system: install from wheels, start, and run every notebook.
  course:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, python: "3.13" }
          - { os: macos-latest, python: "3.14" }
          - { os: macos-15-intel, python: "3.11" }
          - { os: ubuntu-latest, python: "3.14" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --prefer-binary -c constraints.txt -e ".[test]"
      - run: labkit start --no-launch
      - run: labkit progress
      - run: pytest -q -m "not slow" tests
      - run: pytest -q notebooks

  pins:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: pipx install uv
      - run: bash .ci/prove-pins
