name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian has Chromium as a plain package; Ubuntu has it only as a snap.
    container:
      image: python:3.11-bookworm
      options: --init --privileged # bubblewrap needs namespaces of its own.
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run

  # The sandbox is Linux's own, and the browser tests need its Chromium. The rest runs here too.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install uv && python -m uv run course start --no-launch
      # Lax, because the stored outputs are Linux's, and another processor may round otherwise.
      # On Windows, the default temporary folder is on another drive than the checkout.
      - run: python -m uv run --extra test pytest --nbval-lax -n auto --basetemp="$RUNNER_TEMP/tests"
      - run: python -m uv run --extra test pytest tests/install/test_installed.py
