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
    container: python:3.11-bookworm # Debian, whose chromium is a plain package
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*' # the install test clones this checkout
      - run: bash .ci/run
