# Builds a release on Linux, tests it there and on real Windows and macOS, and for a tag, drafts it on GitHub.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    # The set-up takes sources and Godot from Debian's mirror.
    container: debian:12
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends ca-certificates cmake curl g++ git make perl xz-utils
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: git config --global --add safe.directory "$PWD" && git checkout -B main
      - run: ./dev test release
      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: |
            out/release/*.tgz
            out/release/*.tar.gz
            out/release/*.zip
            out/release/SHA256SUMS

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [windows-2025, macos-15, macos-15-intel, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          name: release
          path: out/release
      - name: Unpack the programs
        working-directory: out/release
        run: for archive in *.tar.gz *.zip; do cmake -E tar xf "$archive"; done
      - name: Run every command, in the native program and in the npm package
        run: node --test --test-reporter=spec --test-global-setup=./tests/js/run-folder.ts tests/release/commands.slow.ts

  draft:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: release
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
