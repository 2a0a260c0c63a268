name: darn
description: Put darn on PATH. It mends Playwright suites without hiding a bug.
branding:
  icon: scissors
  color: green

inputs:
  version:
    description: A release such as v1.2.3, or latest. By default the action's own release, or a build of its source if its ref is not one.
    required: false

runs:
  using: composite
  steps:
    - id: release
      shell: bash
      env:
        VERSION: ${{ inputs.version }}
        REF: ${{ github.action_ref }}
      run: |
        echo "$RUNNER_TEMP/darn-bin" >> "$GITHUB_PATH"
        if [[ -n $VERSION || $REF =~ ^v[0-9]+\.[0-9]+\.[0-9]+$ ]]; then
          "$GITHUB_ACTION_PATH/scripts/install" "$RUNNER_TEMP/darn-bin" "${VERSION:-$REF}"
          echo installed=true >> "$GITHUB_OUTPUT"
        fi
    - if: steps.release.outputs.installed != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.release.outputs.installed != 'true'
      shell: bash
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/darn-bin/darn" ./cmd/darn
