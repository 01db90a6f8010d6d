# Gates pull requests, and keeps a history of main. Copy it to .github/workflows/skinlab.yml.
#
# In a plugin's repository, add skinlab as a submodule, name its folder in SKINLAB_SOURCE, and give
# both scripts your build, as in: --build 'make kernel.so' --artifact kernel.so
name: Skinning performance

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  SKINLAB_SOURCE: .
  SKINLAB: /tmp/skinlab/skinlab

jobs:
  compare:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - name: Install git and a compiler
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git gcc g++ meson pkgconf
          git config --global --add safe.directory "$GITHUB_WORKSPACE"

      # HEAD is the pull request merged into its target, and HEAD^ is the target.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          submodules: true

      - name: Build skinlab
        run: |
          bash -c 'source "$SKINLAB_SOURCE/scripts/setup.bash" && install_packages libraries'
          meson setup -Dimporters=false -Dsolvers=false -Dogre=disabled -Dtransformer=disabled \
            -Dtests=disabled "$(dirname "$SKINLAB")" "$SKINLAB_SOURCE"
          ninja -C "$(dirname "$SKINLAB")" skinlab

      - name: Compare
        run: |
          status=0
          "$SKINLAB_SOURCE/scripts/compare-commits" HEAD^ HEAD --outputs positions,normals \
            -o compare.json --markdown compare.md --junit compare.xml || status=$?
          if [ -f compare.md ]; then
            cat compare.md >>"$GITHUB_STEP_SUMMARY"
          fi
          if [ "$status" = 3 ]; then
            echo "::warning::skinlab could not decide every case; a larger --budget may"
            status=0
          fi
          exit "$status"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: skinlab-compare
          path: |
            compare.json
            compare.md
            compare.xml

  # Fails if main has drifted since the last accepted commit. The history is in the branch
  # skinlab-history. To accept a slowdown, run in your checkout: scripts/track-branch --accept COMMIT
  track:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - name: Install git and a compiler
        run: |
          apt-get update
          apt-get install -y --no-install-recommends ca-certificates git gcc g++ meson pkgconf \
            valgrind
          git config --global --add safe.directory "$GITHUB_WORKSPACE"

      # The accepted commit is built again, however old it is.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          submodules: true

      - name: Build skinlab
        run: |
          bash -c 'source "$SKINLAB_SOURCE/scripts/setup.bash" && install_packages libraries'
          meson setup -Dimporters=false -Dsolvers=false -Dogre=disabled -Dtransformer=disabled \
            -Dtests=disabled "$(dirname "$SKINLAB")" "$SKINLAB_SOURCE"
          ninja -C "$(dirname "$SKINLAB")" skinlab

      - name: Add this commit to the history
        run: |
          status=0
          "$SKINLAB_SOURCE/scripts/track-branch" HEAD --outputs positions,normals \
            -o history.json || status=$?
          if [ "$status" = 3 ]; then
            echo "::warning::skinlab could not decide every case; a larger --budget may"
            status=0
          fi
          exit "$status"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: skinlab-history
          path: history.json
