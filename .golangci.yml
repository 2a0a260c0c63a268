version: "2"

run:
  tests: true
  timeout: 10m

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - nolintlint
    - unconvert
    - wastedassign
  settings:
    errcheck:
      # When writing to the terminal fails, there is nowhere left to say so.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      # ST1005 forbids full sentences in errors, and ours end with the next step to take.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1016, -ST1020, -ST1021, -ST1022]

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
