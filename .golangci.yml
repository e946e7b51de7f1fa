version: "2"

run:
  build-tags: [interop]
  allow-parallel-runners: true

linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, misspell, modernize, nolintlint, revive, unconvert, unparam, usestdlibvars, usetesting]
  settings:
    errcheck:
      exclude-functions: [(io.Closer).Close, (*os.File).Close, (*os.Root).Close, (*io.PipeReader).Close, (*factbus/shared/store/pebblestore.Store).Close, (net.Listener).Close, (net.Conn).Close, (*github.com/coder/websocket.Conn).CloseNow, os.RemoveAll, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    rules:
      - { path: "tests/(conformance|aws|keys)/", text: dot.imports }
      # These stand in for method expressions, whose receiver comes first.
      - { path: shared/transport/rest/routes.go, text: context-as-argument }

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [factbus]
