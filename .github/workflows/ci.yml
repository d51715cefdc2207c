name: CI
on:
  push: { branches: [main] }
  pull_request:

permissions: { contents: read }

jobs:
  linux:
    runs-on: ubuntu-latest
    container: swift:6.3
    steps:
      - run: apt-get update -qq && apt-get install -y -qq make
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  oldest-swift:
    runs-on: ubuntu-latest
    container: swift:6.1
    steps:
      - run: apt-get update -qq && apt-get install -y -qq make
      - uses: actions/checkout@v5
      - run: make verify
      - run: swift build --target GraphQLContractsTesting

  macos:
    runs-on: macos-15
    steps:
      - uses: actions/checkout@v5
      - run: make verify test

  ios:
    runs-on: macos-15
    env: { CONTRACTS_LIBRARY_ONLY: "1" }
    steps:
      - uses: actions/checkout@v5
      - run: xcodebuild test -scheme contracts-Package -destination 'platform=iOS Simulator,name=iPhone 16'

  action:
    # It has Swift, which the action needs to build a branch.
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: ./
        with: { strict: true }
