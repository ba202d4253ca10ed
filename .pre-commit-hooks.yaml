# One process takes all the files, so that it can follow calls between them.
- id: libtorch-tidy
  name: libtorch-tidy
  description: Find risky tensor code in LibTorch programs. Installs the release's wheel, or else builds it.
  language: python
  entry: libtorch-tidy
  types_or: [c++, cuda]
  require_serial: true

- id: libtorch-tidy-system
  name: libtorch-tidy
  description: The same, with the libtorch-tidy that is on the path.
  language: system
  entry: libtorch-tidy
  types_or: [c++, cuda]
  require_serial: true
