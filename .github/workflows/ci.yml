name: CI
on:
  push: { branches: [main] }
  pull_request:

jobs:
  linux:
    runs-on: ubuntu-latest
    container: swift:6.3
    steps:
      - run: apt-get update -qq && apt-get install -y -qq make
      - uses: actions/checkout@v4
        with: { fetch-depth: 0 }  # `make api` builds each released commit
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v4
      - run: make verify test
