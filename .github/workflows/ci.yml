name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # Root lets the real clients run in namespaces of their own.
      - if: runner.os == 'Linux'
        run: sudo env "PATH=$PATH" bash .ci/run
      - if: runner.os == 'macOS'
        run: bash .ci/run
