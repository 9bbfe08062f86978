name: CI

on: [push, pull_request]

permissions:
  contents: read

env:
  # Pinned, since a newer clippy has new warnings and the tests deny them.
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 22 }
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component clippy,rustfmt --no-self-update
      # The tests download packages without root, and so cannot refresh these lists themselves.
      - run: sudo apt-get update
      - run: sudo apt-get install --yes --no-install-recommends pulseaudio webkit2gtk-driver xvfb
      - run: cargo xtask test

  dist:
    strategy:
      fail-fast: false
      matrix:
        # Linux has the whole suite, so it and the older kind of Mac are built here only for a release.
        os: ${{ fromJSON(startsWith(github.ref, 'refs/tags/v') && '["macos-latest", "macos-15-intel", "windows-latest", "ubuntu-24.04", "ubuntu-24.04-arm"]' || '["macos-latest", "windows-latest"]') }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: { persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 22 }
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --no-self-update
      - run: cargo xtask dist
      - run: cargo xtask check-dist
      - if: runner.os == 'Linux'
        run: cargo xtask check-install
      - if: startsWith(github.ref, 'refs/tags/v')
        uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: |
            target/dist/holm-*.tar.gz
            target/dist/holm-*.zip
            target/dist/holm-*-*.tgz
            ${{ matrix.os == 'ubuntu-24.04' && 'target/dist/holm-*.tgz' || '' }}
          if-no-files-found: error

  # A job of its own, so that no build script runs beside a token that can write.
  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, dist]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with: { merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" holm-* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
