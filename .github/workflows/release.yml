# A tag such as v0.1.0 drafts a release, with a binary and a VS Code extension for each platform.
# A run by hand builds them and releases nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest Ubuntu sets the oldest glibc that the binary runs on.
          - { platform: linux-x64, runner: ubuntu-22.04 }
          - { platform: linux-arm64, runner: ubuntu-22.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          # So that users need no Visual C++ runtime.
          - { platform: win32-x64, runner: windows-2022, suffix: .exe, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    env:
      BINARY: target/release/tablegen-analyzer${{ matrix.suffix }}
      PLATFORM: ${{ matrix.platform }}
      RUSTFLAGS: ${{ matrix.rustflags }}
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          cargo build --locked --release --package tablegen-analyzer
      - name: Try the binary
        run: |
          "$BINARY" demo | grep -F 'error[type-conflict]'
          version=$(node -p 'require("./editors/vscode/package.json").version')
          test "$("$BINARY" --version)" = "tablegen-analyzer $version"
          test "$GITHUB_REF_TYPE" != tag || test "$GITHUB_REF_NAME" = "v$version"
      - name: Package
        run: |
          name=tablegen-analyzer-$PLATFORM
          mkdir dist "$name"
          cp "$BINARY" LICENSE "$name"
          case $PLATFORM in
            win32-*) 7z a "dist/$name.zip" "$name" ;;
            *) tar -czf "dist/$name.tar.gz" "$name" ;;
          esac
          npm run vsix -- --server "$BINARY" --target "$PLATFORM" --out "dist/$name.vsix"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  release:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum tablegen-analyzer-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes tablegen-analyzer-* SHA256SUMS
