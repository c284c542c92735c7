# A version tag becomes a release with a binary for each system, and the game's disc and tapes.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          # The oldest image gives the binary that runs on the most distributions.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: sh tools/setup.sh build
      - run: rustup target add "$TARGET"
      - name: Build, guided by a profile
        if: runner.os == 'Linux'
        run: |
          rustup component add llvm-tools
          install -D "$(tools/bench/guided)" built/bin/cpc464
      - name: Build
        if: runner.os != 'Linux'
        run: cargo install --locked --path tools/cli --target "$TARGET" --root built
      - name: Pack the binary
        run: |
          name=cpc464-$GITHUB_REF_NAME-$TARGET
          mkdir "$name" assets
          cp built/bin/* README.md LICENSE-* "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "assets/$name.zip" "$name"
          else
            tar -czf "assets/$name.tar.gz" "$name"
          fi
      - name: Export the game
        if: runner.os == 'Linux'
        run: |
          built/bin/cpc464 export dist
          cp dist/*.dsk dist/*.cdt assets
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: assets

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: assets
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" assets/* --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
