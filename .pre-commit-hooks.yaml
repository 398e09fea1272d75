# With `language: python`, pre-commit builds the wheel of `pyproject.toml`, once for all hooks.
- id: tablegen-analyzer
  name: tablegen-analyzer
  description: Check each changed TableGen file through its root
  entry: tablegen-analyzer check
  language: python
  files: \.td$
  # One process, so that a root with several changed files is checked once.
  require_serial: true
- id: tablegen-analyzer-format
  name: tablegen-analyzer format
  description: Format the changed lines of each TableGen file
  entry: tablegen-analyzer format
  args: [--changed]
  language: python
  files: \.td$
