# This passes actionlint, but has NOT been run.
name: CI
on: [push, pull_request]
permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: python:3.11-bookworm  # Debian has Chromium as a package
      options: --privileged  # The tests make network and mount namespaces.
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: bash .ci/run

  lean:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    defaults:
      run:
        shell: bash -el {0}  # A login shell activates the environment.
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: lean
          create-args: --channel conda-forge lean4=4.33.0 python=3.11 pip
      - run: pip install --constraint tested-versions.txt ".[test]"
      - run: pytest --lean tests/formal

  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install --constraint tested-versions.txt ".[test]"
      - run: pytest -m "not slow"
