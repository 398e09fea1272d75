- id: tablegen-analyzer
  name: tablegen-analyzer
  description: Check each changed TableGen file through its root
  entry: tablegen-analyzer check
  language: system
  files: \.td$
  # One process, so that a root with several changed files is checked once.
  require_serial: true
- id: tablegen-analyzer-format
  name: tablegen-analyzer format
  description: Format the changed lines of each TableGen file
  entry: tablegen-analyzer format
  args: [--changed]
  language: system
  files: \.td$
