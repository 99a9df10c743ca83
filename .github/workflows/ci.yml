name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    name: Check on Debian
    runs-on: ubuntu-24.04
    container: rust:bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      # The container's user does not own the checkout, which the package tests clone.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  versions:
    name: Test on Godot ${{ matrix.release }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        release: [4.4-stable, latest]
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Get Godot
        env:
          GH_TOKEN: ${{ github.token }}
          RELEASE: ${{ matrix.release }}
        run: |
          if [[ $RELEASE == latest ]]; then
            # GitHub's own "latest" may be a patch to an older version.
            RELEASE=$(gh release list --repo godotengine/godot --exclude-pre-releases --json tagName --jq '.[].tagName' |
              sed 's/-stable//' | sort --version-sort | tail -n 1)-stable
          fi
          cd "$RUNNER_TEMP"
          gh release download "$RELEASE" --repo godotengine/godot --pattern "Godot_v${RELEASE}_linux.x86_64.zip"
          unzip "Godot_v${RELEASE}_linux.x86_64.zip"
          echo "GODOT=$PWD/Godot_v${RELEASE}_linux.x86_64" >>"$GITHUB_ENV"
      # The rendered suite is left to the Debian job: these runners have no dependable OpenGL.
      - run: cargo xtask test --engine-only --headless

  build:
    name: Build for the desktop and the web
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && rustup default stable
      - name: Get the cross tools
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install 'cargo-zigbuild==0.24.*' 'ziglang==0.15.*'
          echo "$RUNNER_TEMP/zig/bin" >>"$GITHUB_PATH"
          cargo install --locked --no-default-features apple-codesign
          git clone --depth 1 https://github.com/emscripten-core/emsdk "$RUNNER_TEMP/emsdk"
          "$RUNNER_TEMP/emsdk/emsdk" install 4.0.11
          "$RUNNER_TEMP/emsdk/emsdk" activate 4.0.11
          echo "$RUNNER_TEMP/emsdk/upstream/emscripten" >>"$GITHUB_PATH"
      - run: cargo xtask package --all
      - uses: actions/upload-artifact@v7
        with:
          name: library-all
          path: target/cross/bin/
          if-no-files-found: error

  mobile:
    name: Build for ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: android, runner: ubuntu-24.04 }
          - { system: ios, runner: macos-latest }
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && rustup default stable
      - run: cargo xtask build --target ${{ matrix.system }}
      - uses: actions/upload-artifact@v7
        with:
          name: library-${{ matrix.system }}
          path: target/cross/bin/
          if-no-files-found: error

  systems:
    name: Test the zip's library on ${{ matrix.system }}
    needs: build
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: linux, runner: ubuntu-24.04 }
          - { system: linux-arm64, runner: ubuntu-24.04-arm }
          - { system: windows, runner: windows-latest }
          - { system: macos, runner: macos-latest }
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: actions/download-artifact@v8
        with:
          name: library-all
          path: target/cross/bin
      - run: cargo test --package stealth-core --package xtask --all-features
      - run: cargo xtask test --target ${{ matrix.system }} --no-build --engine-only --headless

  package:
    needs: [check, versions, mobile, systems]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: actions/download-artifact@v8
        with:
          pattern: library-*
          path: target/libraries
      - run: cargo xtask package --no-build --libraries target/libraries
      - uses: actions/upload-artifact@v7
        with:
          name: package
          path: target/stealth_kit.zip
          if-no-files-found: error

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: package
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" stealth_kit.zip --clobber
