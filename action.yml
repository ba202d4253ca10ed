name: libtorch-tidy
description: Find risky tensor code in LibTorch C++ programs, and annotate the lines.

inputs:
  paths:
    description: Files and folders to check, one a line.
    default: .
  torch:
    description: The LibTorch to parse against. By default it is looked for.
  build-dir:
    description: The folder that holds compile_commands.json. By default it is looked for.
  baseline:
    description: A file written by --write-baseline, whose findings are left out.
  diff:
    description: Report only what has changed since this git revision.
  sarif-file:
    description: Also write the findings to this file as SARIF.
  args:
    description: More options for libtorch-tidy, one a line.
  wheel:
    description: The path or URL of a wheel to use. By default that of the action's release, or else it is built.
  fail-on-findings:
    description: With false, findings do not fail the step. A file that was not analysed still does.
    default: "true"

outputs:
  status:
    description: 0 clean, 1 findings, 2 the job could not be done in full.
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - id: locate
      shell: bash
      run: '"$GITHUB_ACTION_PATH/utils/action.sh" locate'
      env:
        LIBTORCH_TIDY_WHEEL: ${{ inputs.wheel }}
        ACTION_REPOSITORY: ${{ github.server_url }}/${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - if: steps.locate.outputs.key != ''
      id: restore
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/libtorch-tidy
        key: ${{ steps.locate.outputs.key }}
    - if: steps.locate.outputs.key != ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/utils/action.sh" install'
    # Saved now, because a cache is not saved after a job that findings have failed.
    - if: steps.locate.outputs.key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/libtorch-tidy
        key: ${{ steps.locate.outputs.key }}
    # Its entries are checked against the files that they came from, so any earlier one will do.
    - id: parsed
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/libtorch-tidy-parsed
        key: libtorch-tidy-parsed-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: libtorch-tidy-parsed-${{ runner.os }}-${{ github.job }}-
    - id: check
      shell: bash
      run: '"$GITHUB_ACTION_PATH/utils/action.sh" check'
      env:
        PARSE_CACHE: ${{ runner.temp }}/libtorch-tidy-parsed
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TORCH: ${{ inputs.torch }}
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FAIL_ON_FINDINGS: ${{ inputs.fail-on-findings }}
    - if: ${{ !cancelled() && steps.check.outputs.status != '' && steps.parsed.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/libtorch-tidy-parsed
        key: ${{ steps.parsed.outputs.cache-primary-key }}
