name: libtorch-tidy
on: [push, pull_request]

permissions:
  contents: read
  security-events: write

jobs:
  lint:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install --no-deps torch # Optional: the headers of your version, in place of the bundled ones.
      - uses: OWNER/libtorch-tidy@TAG # Wherever you get libtorch-tidy from.
        with:
          sarif-file: libtorch-tidy.sarif
      - if: ${{ !cancelled() && hashFiles('libtorch-tidy.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: libtorch-tidy.sarif
