# A tag such as v0.1.0 drafts a release, with a binary, a wheel and a VS Code extension for each platform.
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
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          # So that users need no Visual C++ runtime.
          - { platform: win32-x64, runner: windows-2025, suffix: .exe, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    env:
      BINARY: installed/bin/tablegen-analyzer${{ matrix.suffix }}
      PLATFORM: ${{ matrix.platform }}
      RUSTFLAGS: ${{ matrix.rustflags }}
      RUSTUP_TOOLCHAIN: stable
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Build the wheel
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          pip install maturin==1.17.3
          if [ "$RUNNER_OS" = Linux ]; then
            # Zig links against an older glibc than the runner's.
            pip install ziglang==0.17.1
            maturin build --release --out dist --zig --compatibility manylinux_2_28
          else
            maturin build --release --out dist
          fi
      - name: Take the binary from the wheel
        run: pip install --no-index --target installed dist/*.whl
      - name: Check that it runs on glibc 2.28
        if: runner.os == 'Linux'
        run: .github/check-glibc 2.28 "$BINARY"
      - name: Try the binary
        run: |
          "$BINARY" demo | grep -F 'error[type-conflict]'
          version=$(node -p 'require("./editors/vscode/package.json").version')
          test "$("$BINARY" --version)" = "tablegen-analyzer $version"
          test "$GITHUB_REF_TYPE" != tag || test "$GITHUB_REF_NAME" = "v$version"
      - name: Package
        run: |
          name=tablegen-analyzer-$PLATFORM
          mkdir "$name"
          cp "$BINARY" LICENSE "$name"
          case $PLATFORM in
            win32-*) 7z a "dist/$name.zip" "$name" ;;
            *) tar -czf "dist/$name.tar.gz" "$name" ;;
          esac
          npm run vsix -- --server "$BINARY" --target "$PLATFORM" --out "dist/$name.vsix"
      - uses: actions/upload-artifact@v7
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
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
        run: |
          files=(tablegen-analyzer-* *.whl)
          sha256sum -- "${files[@]}" > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes "${files[@]}" SHA256SUMS
