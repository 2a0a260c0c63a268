version: 2

project_name: darn

before:
  hooks:
    - scripts/completions

# tree-sitter and SQLite are C. A Mac builds for both of its processors itself, and for Linux with zig.
builds:
  - id: darwin
    main: ./cmd/darn
    goos: [darwin]
    goarch: [amd64, arm64]
    env: [CGO_ENABLED=1]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
  # Static, so that one binary runs on any distribution and in any container.
  - id: linux
    main: ./cmd/darn
    goos: [linux]
    goarch: [amd64, arm64]
    env:
      - CGO_ENABLED=1
      - CC=zig cc -target {{ if eq .Arch "amd64" }}x86_64{{ else }}aarch64{{ end }}-linux-musl
    flags: [-trimpath]
    tags: [netgo, osusergo]
    ldflags: ['-s -w -X main.release=v{{ .Version }} -linkmode external -extldflags "-static -s"']

archives:
  # No version in the name, so that releases/latest/download finds it.
  - name_template: "darn_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    files: [LICENSE, README*, completions/*]

checksum:
  name_template: checksums.txt

release:
  draft: true
