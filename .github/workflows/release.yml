name: release
on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  wheel:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Build the wheel, and try it in a bare root
        # The runner has conda. Its users may not make a namespace of their own.
        run: |
          export PATH=$PATH:$CONDA/bin
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          ./dev test-install bare
      - name: Attach it to the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null || gh release create "$GITHUB_REF_NAME" --verify-tag --notes ""
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
