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
      - uses: actions/checkout@v5
      # The container's user does not own the checkout, which the package tests clone.
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  build:
    name: Build for ${{ matrix.system }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          # An old system, since the library needs the glibc that it was built with, or a later one.
          - { system: linux, runner: ubuntu-22.04 }
          - { system: windows, runner: windows-latest }
          - { system: macos, runner: macos-latest }
    env:
      # Players then need no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      # The rendered suite is left to the Debian job: these runners have no dependable OpenGL.
      - name: Test
        run: cargo xtask test --headless
      - run: cargo xtask build
      - name: Add Intel code to the macOS library
        if: matrix.system == 'macos'
        run: |
          rustup target add x86_64-apple-darwin
          cargo build --release --package stealth-godot --target x86_64-apple-darwin
          library=addons/stealth_kit/bin/libstealth_kit.macos.dylib
          lipo -create target/{,x86_64-apple-darwin/}release/libstealth_kit.dylib -output "$library"
          codesign --force --sign - "$library"
      - uses: actions/upload-artifact@v4
        with:
          name: library-${{ matrix.system }}
          path: addons/stealth_kit/bin/
          if-no-files-found: error

  package:
    needs: [check, build]
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: rustup update stable --no-self-update && rustup default stable
      - uses: actions/download-artifact@v5
        with:
          pattern: library-*
          path: target/libraries
      - run: cargo xtask package --no-build --libraries target/libraries
      - uses: actions/upload-artifact@v4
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
      - uses: actions/download-artifact@v5
        with:
          name: package
      - run: |
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" stealth_kit.zip --clobber
