# shellcheck shell=bash disable=SC2154
# What scripts/release tries, outside the checkout, before it keeps a release.

# check_main_job BINARY has one process keep a note over MCP, and another find it.
check_main_job() (
  cd "$(mktemp -d "$scratch/user.XXXXXX")"
  run() { env -i HOME="$PWD" "$@"; }
  call() { printf '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"%s","arguments":%s}}\n' "$@"; }
  expect() { [[ $1 == *"$2"* ]] || die "expected \"$2\" in: $1"; }

  expect "$(run "$1" --version)" "${version#v}"
  expect "$({ call init '{"slug":"team","title":"Team"}' && call node_create '{"title":"We deploy from main"}'; } | run "$1" 2>log)" "version: 2"
  expect "$(call search '{"query":"how do we deploy?"}' | run "$1" 2>log)" "We deploy from main"
  printf 'package p\n\nfunc Deploy() {}\n' >p.go
  expect "$(run "$1" code p.go --format signatures)" "func Deploy()"
)

check_archive() {
  say "== run from the archive"
  mkdir "$scratch/unpacked"
  tar -C "$scratch/unpacked" -xzf "$archive" --strip-components=1
  check_main_job "$scratch/unpacked/outline-mcp"
}

check_go_install() {
  say "== run from go install"
  (cd "$scratch" && GOBIN=$scratch/bin go install "$project/$app@$version")
  check_main_job "$scratch/bin/outline-mcp"
}

check_core_alone() (
  say "== use core alone"
  mkdir "$scratch/outsider" && cd "$scratch/outsider"
  go mod init example.org/outsider 2>/dev/null
  cat >main.go <<GO
package main

import (
	"$project/core/book"
	_ "$project/core/service"
)

func main() {
	if _, err := book.New("team", "Team", book.DefaultDepth); err != nil {
		panic(err)
	}
}
GO
  go get "$project/core@$version" && go mod tidy && go run .
  local graph
  graph=$(go list -m all)
  if grep -E "sqlite|uptrace|jackc|mcp-go|tree-sitter|$project/(adapters|transport|migrations)" <<<"$graph"; then
    die "a user of core alone would get the modules above"
  fi
  say "$graph"
)
