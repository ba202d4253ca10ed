name: libtorch-tidy
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  lint:
    runs-on: ubuntu-24.04
    env:
      LLVM_ROOT: /usr/lib/llvm-19
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install --no-deps torch # Only its headers are needed.
      - uses: OWNER/libtorch-tidy@TAG # Wherever you get libtorch-tidy from.
        with:
          sarif-file: libtorch-tidy.sarif
      - if: ${{ !cancelled() && hashFiles('libtorch-tidy.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v3
        with:
          sarif_file: libtorch-tidy.sarif
