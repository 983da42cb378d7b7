version: "2"

run:
  build-tags: [browser, docs, remotes]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - misspell
    - nolintlint
    - rowserrcheck
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        plumbing:
          files: ["${base-path}/plumbing/**"]
          deny:
            - {pkg: gitctx/hooks, desc: "imports point from binaries to hooks to plumbing"}
            - {pkg: gitctx/git-ctx, desc: "imports point from binaries to hooks to plumbing"}
            - {pkg: gitctx/mcp-ctx, desc: "imports point from binaries to hooks to plumbing"}
        hooks:
          files: ["${base-path}/hooks/**"]
          deny:
            - {pkg: gitctx/git-ctx, desc: "imports point from binaries to hooks to plumbing"}
            - {pkg: gitctx/mcp-ctx, desc: "imports point from binaries to hooks to plumbing"}
        mcp:
          files: ["${base-path}/git-ctx/**", "${base-path}/hooks/**", "${base-path}/plumbing/**"]
          deny:
            - {pkg: github.com/mark3labs/mcp-go, desc: "it would slow the start of every hook"}
            - {pkg: gitctx/mcp-ctx, desc: "the binaries share code through plumbing"}
        terminal:
          files: ["${base-path}/mcp-ctx/**", "${base-path}/hooks/**", "${base-path}/plumbing/**"]
          deny:
            - {pkg: github.com/charmbracelet, desc: "only git-ctx prompts"}
            - {pkg: github.com/spf13/cobra, desc: "only git-ctx parses command lines"}
            - {pkg: gitctx/git-ctx, desc: "the binaries share code through plumbing"}
        processes:
          files:
            - $all
            - "!$test"
            - "!**/plumbing/sys/git/**"
            - "!**/git-ctx/pager.go"
            - "!${base-path}/scripts/**"
            - "!${base-path}/tests/**"
          deny:
            - {pkg: os/exec, desc: "start git through plumbing/sys/git"}
    forbidigo:
      forbid:
        - {pattern: '^(fmt\.Print.*|print|println|os\.Stdout|os\.Stderr)$', msg: "plumbing returns results and never prints"}
    staticcheck:
      checks: [all, -ST1000, -ST1003, -ST1020, -ST1021, -ST1022, "-QF*"]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path-except: ^plumbing/, linters: [forbidigo]}
      - {path: _test\.go$, linters: [forbidigo, bodyclose]}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
