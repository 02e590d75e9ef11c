name: Release

# Builds the command and the wheel for each system. A tag also gets a draft release that holds them.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-22.04, name: linux-x86_64 }
          - { system: ubuntu-22.04-arm, name: linux-aarch64 }
          - { system: macos-15-intel, name: macos-x86_64 }
          - { system: macos-latest, name: macos-aarch64 }
          - { system: windows-latest, name: windows-x86_64 }
          - { system: windows-11-arm, name: windows-aarch64 }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Build and try the command
        run: |
          cargo install --locked --path . --root installed
          installed/bin/tessray scenes/room.rt --size 320x180 --deny-warnings -o room.png
          mkdir dist
          tar -czf "dist/tessray-${{ matrix.name }}.tar.gz" LICENSE-* README.md -C installed/bin .
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -c 'import tessray; tessray.render("meshes/knot.obj", size=(64, 64))'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes ''
        env:
          GH_TOKEN: ${{ github.token }}
