name: build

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
  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - uses: Swatinem/rust-cache@v2
      - run: scripts/web-test
        env:
          CHROMIUM: google-chrome
      - uses: actions/upload-artifact@v4
        with:
          name: web-player
          path: target/weft-player-web

  desktop:
    needs: web
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
        env:
          CARGO_TARGET_DIR: target
      - uses: actions/download-artifact@v4
        with:
          name: web-player
          path: target/weft-player-web
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: weft-${{ matrix.os }}
          path: target/package/*.tar.gz
