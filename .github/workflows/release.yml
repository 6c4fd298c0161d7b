# Builds a binary for each platform, and attaches them to the release of a tag such as v0.1.0.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          # It is glibc, not musl, so that students get the allocator that the benchmarks use.
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu, rustflags: -C target-feature=+crt-static }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      - uses: actions/checkout@v7
      - name: Install the toolchain
        run: rustup toolchain install stable --profile minimal --target "$TARGET" --no-self-update
      - name: Build
        run: cargo +stable build --profile dist --locked --target "$TARGET"
      - name: Check that a code gives the same question here
        if: matrix.target != 'x86_64-apple-darwin'
        run: '"target/$TARGET/dist/agent-tutor" mark eu-two-steps:4821 -- 2.54 | grep Correct'
      - name: Collect the licence notices of all that it links
        run: |
          RUSTFLAGS='' cargo +stable install --locked --features cli cargo-about
          mkdir licenses
          cargo +stable about generate --locked --fail --target "$TARGET" --config .github/licenses/about.toml \
            --output-file licenses/crates.txt .github/licenses/crates.hbs
          cp "$(rustc +stable --print sysroot)/share/doc/rust/COPYRIGHT-library.html" licenses/rust-standard-library.html
          if [ "$RUNNER_OS" = Linux ]; then
            cp /usr/share/doc/libc6/copyright licenses/glibc.txt
            cp /usr/share/doc/libgcc-s1/copyright licenses/libgcc.txt
            cp /usr/share/common-licenses/{LGPL-2.1,GPL-3} licenses
          fi
      - name: Pack it with its manual
        run: |
          name="agent-tutor-$TARGET"
          mkdir "$name" dist
          cp -r README.md LICENSE licenses docs "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/dist/agent-tutor.exe" "$name"
            7z a "dist/$name.zip" "$name"
          else
            cp "target/$TARGET/dist/agent-tutor" "$name"
            tar czf "dist/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum agent-tutor-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes agent-tutor-* SHA256SUMS
