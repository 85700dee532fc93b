version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocognit, misspell, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    gocognit:
      min-complexity: 30
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
