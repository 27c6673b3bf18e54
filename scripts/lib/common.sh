# shellcheck shell=bash
# What every script needs. Source this first.

set -euo pipefail

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

say() { printf '%s\n' "$*" >&2; }

die() {
  say "${0##*/}: $*"
  exit 1
}

have() { command -v "$1" >/dev/null; }

is_root() { [[ $(id -u) == 0 ]]; }

# on_exit FUNCTION calls it when the script ends, newest first, also after a signal.
exit_functions=
on_exit() { exit_functions="$1 $exit_functions"; }
run_exit_functions() {
  local name
  for name in $exit_functions; do "$name" || true; done
}
trap run_exit_functions EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# modules prints the folder of each module in go.work.
modules() { (cd "$repository" && go list -m -f '{{.Dir}}'); }

# skip WHAT fails in CI. Elsewhere it warns now and again as the script ends.
skipped=
skip() {
  [[ -z ${CI:-} ]] || die "CI may skip nothing, but would skip $1"
  [[ -n $skipped ]] || on_exit report_skipped
  skipped+="*** SKIPPED: $1"$'\n'
  report_skipped
}
report_skipped() { printf '\n%s\n' "$skipped" >&2; }

# Root's tools lie outside its home, so that an unprivileged user can run them.
if is_root; then
  tools=/var/cache/outline-mcp
else
  tools=${XDG_CACHE_HOME:-$HOME/.cache}/outline-mcp
fi

# install_debian PACKAGE fails where there is no apt-get or no right to use it.
install_debian() {
  is_root && have apt-get || return 1
  say "Installing Debian's $1"
  apt-get update -qq >&2 &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$1" >&2
}

# install_conda PACKAGE[=VERSION] puts conda-forge's build in $tools/PACKAGE.
install_conda() {
  have micromamba || return 1
  say "Installing conda-forge's $1 in $tools"
  micromamba create -y -q -p "$tools/${1%%=*}" -c conda-forge "$1" >&2
}
