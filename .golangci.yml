version: "2"

run:
  build-tags: [browser, docs, hosts, remotes]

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
        sys:
          files: ["${base-path}/plumbing/sys/**"]
          deny:
            - {pkg: gitctx/plumbing/text, desc: &layers "imports point from report to ops to host or source to page to text to sys"}
            - {pkg: gitctx/plumbing/page, desc: *layers}
            - {pkg: gitctx/plumbing/host, desc: *layers}
            - {pkg: gitctx/plumbing/source, desc: *layers}
            - {pkg: gitctx/plumbing/ops, desc: *layers}
            - {pkg: gitctx/plumbing/report, desc: *layers}
        text:
          files: ["${base-path}/plumbing/text/**"]
          deny:
            - {pkg: gitctx/plumbing/page, desc: *layers}
            - {pkg: gitctx/plumbing/host, desc: *layers}
            - {pkg: gitctx/plumbing/source, desc: *layers}
            - {pkg: gitctx/plumbing/ops, desc: *layers}
            - {pkg: gitctx/plumbing/report, desc: *layers}
        page:
          files: ["${base-path}/plumbing/page/**"]
          deny:
            - {pkg: gitctx/plumbing/host, desc: *layers}
            - {pkg: gitctx/plumbing/source, desc: *layers}
            - {pkg: gitctx/plumbing/ops, desc: *layers}
            - {pkg: gitctx/plumbing/report, desc: *layers}
        host:
          files: ["${base-path}/plumbing/host/**"]
          deny:
            - {pkg: gitctx/plumbing/source, desc: *layers}
            - {pkg: gitctx/plumbing/ops, desc: *layers}
            - {pkg: gitctx/plumbing/report, desc: *layers}
        source:
          files: ["${base-path}/plumbing/source/**"]
          deny:
            - {pkg: gitctx/plumbing/host, desc: *layers}
            - {pkg: gitctx/plumbing/ops, desc: *layers}
            - {pkg: gitctx/plumbing/report, desc: *layers}
        ops:
          files: ["${base-path}/plumbing/ops/**"]
          deny:
            - {pkg: gitctx/plumbing/report, desc: *layers}
        front-ends:
          files: ["${base-path}/git-ctx/**", "${base-path}/mcp-ctx/**", "${base-path}/hooks/**"]
          deny:
            - {pkg: gitctx/plumbing/source/catalog, desc: &library "read through ops/library"}
            - {pkg: gitctx/plumbing/source/store, desc: *library}
            - {pkg: gitctx/plumbing/source/pagefiles, desc: *library}
        storage:
          files: [$all, "!$test", "!${base-path}/plumbing/source/store/**"]
          deny:
            - {pkg: github.com/go-git/go-git/v5/storage, desc: "only source/store opens the store"}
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
