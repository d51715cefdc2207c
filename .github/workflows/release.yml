name: Release
on:
  push: { tags: ["v[0-9]*"] }

permissions: { contents: read }

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old Ubuntu, since the command needs a C library as new as the one that it was built with.
          - { runner: ubuntu-24.04, container: "swift:6.3-jammy" }
          - { runner: ubuntu-24.04-arm, container: "swift:6.3-jammy" }
          - { runner: macos-15, container: "" }
          - { runner: macos-15-intel, container: "" }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    defaults:
      run: { shell: bash }
    steps:
      - if: matrix.container != ''
        run: apt-get update -qq && apt-get install -y -qq make
      - uses: actions/checkout@v5
      - name: The tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(Scripts/archive-name --version)"
      - run: make install PREFIX="$RUNNER_TEMP/prefix"
      - name: The archive's command passes the example
        run: '"$RUNNER_TEMP/prefix/bin/contracts" verify --strict'
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist/contracts-*
          if-no-files-found: error

  publish:
    needs: build
    # One system's failure doesn't hold back the others' archives.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions: { contents: write }
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with: { path: dist, merge-multiple: true }
      - run: Scripts/package-plugins dist
      - run: gh release create "$GITHUB_REF_NAME" dist/*.tar.gz* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
