# Release archives. Each unpacks to bin/ and share/, so that it can be laid over a prefix.
version: 2
project_name: git-ctx

before:
  hooks:
    - make completions

builds:
  - &build
    id: git-ctx
    main: ./git-ctx
    binary: bin/git-ctx
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X gitctx/plumbing/sys/version.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: mcp-ctx
    main: ./mcp-ctx
    binary: bin/mcp-ctx

archives:
  - formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    wrap_in_directory: true
    files:
      - {src: LICENSE, dst: share/doc/git-ctx/LICENSE}
      - {src: "*.md", dst: share/doc/git-ctx}
      - {src: docs, dst: share/doc/git-ctx/docs}
      - {src: docs/man/git-ctx.1, dst: share/man/man1/git-ctx.1}
      - {src: bin/share, dst: share}

checksum:
  name_template: checksums.txt

# CHANGELOG.md is written by hand, and there is no public address to publish to.
changelog:
  disable: true
release:
  disable: true
