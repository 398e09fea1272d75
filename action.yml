name: tablegen-analyzer
description: Annotate the mistakes in TableGen files, and put the changed records in the job's summary

inputs:
  working-directory:
    description: A folder of the checkout, in which the commands run.
    default: .
  paths:
    description: The files and folders to check and compare. Quote one that has spaces.
    default: .
  check-options:
    description: More options for `check`, such as `--deny warnings`.
  diff-options:
    description: More options for `diff`, such as `-I include`.
  only-changed:
    description: If `true`, show warnings only on lines that differ from the base.
    default: "false"
  base:
    description: The revision to compare with. By default, what the pull request or the push started from.
  version:
    description: The tag of the release to install. By default, the action's own.
  binary:
    description: A `tablegen-analyzer` to use, so that nothing is installed.

# Inputs reach the scripts as variables, so that none is read as shell.
runs:
  using: composite
  steps:
    - id: install
      if: inputs.binary == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/install"'
      env:
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_VERSION: ${{ inputs.version }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/run"'
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ inputs.binary || steps.install.outputs.binary }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CHECK_OPTIONS: ${{ inputs.check-options }}
        INPUT_DIFF_OPTIONS: ${{ inputs.diff-options }}
        INPUT_ONLY_CHANGED: ${{ inputs.only-changed }}
        INPUT_BASE: ${{ inputs.base }}
        EVENT_BASE: ${{ github.event.merge_group.base_sha || github.event.before }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
