name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    # The oldest Rust that Cargo.toml allows, and the Debian whose Mesa and glslang the tests know.
    container: rust:1.95-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      # The corpora and outside suites are not in the repository.
      - run: .ci/run --no-outside-checks

  # The tests need Mesa, so elsewhere the command is only built, without shaderc, and run once.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - run: >-
          cargo +stable run --locked --no-default-features --features cli,user-helpers --
          translate examples/shaders/lit.frag.spv
