# shellcheck shell=bash disable=SC2154
# A throwaway PostgreSQL. Source common.sh first.

# find_postgres exports OUTLINE_MCP_TEST_POSTGRES_BIN, the folder of the server's programs.
find_postgres() {
  local folder
  while read -r folder; do
    if [[ -x $folder/initdb && -x $folder/pg_ctl && -x $folder/postgres ]]; then
      export OUTLINE_MCP_TEST_POSTGRES_BIN=$folder
      return
    fi
  done < <(
    echo "${OUTLINE_MCP_TEST_POSTGRES_BIN:-}"
    if have initdb; then dirname "$(readlink -f "$(command -v initdb)")"; fi
    printf '%s\n' /usr/lib/postgresql/*/bin /usr/pgsql-*/bin {/opt/homebrew,/usr/local}/opt/postgresql*/bin | sort -rV
    echo "$tools/postgresql/bin"
  )
  return 1
}

find_or_install_postgres() {
  find_postgres || { { install_debian postgresql || install_conda postgresql; } && find_postgres; }
}

# postgres_program NAME ARG... runs it as an unprivileged user, since the server refuses root.
postgres_program() {
  local command=("$OUTLINE_MCP_TEST_POSTGRES_BIN/$1" "${@:2}")
  if is_root; then command=(runuser -u nobody -- "${command[@]}"); fi
  (cd "$postgres_folder" && "${command[@]}")
}

# start_postgres starts a server on a free loopback port and exports
# OUTLINE_MCP_TEST_DATABASE_URL. Commits are durable, as in production. The
# server and its files go when the script ends.
start_postgres() {
  postgres_folder=$(mktemp -d /tmp/outline-mcp-postgres.XXXXXX) || die "cannot make a folder in /tmp"
  on_exit stop_postgres
  local password port log=$postgres_folder/log
  password=$(od -An -N12 -tx1 /dev/urandom | tr -d ' \n')
  echo "$password" >"$postgres_folder/password"
  if is_root; then chown -R nobody "$postgres_folder"; fi
  postgres_program initdb --pgdata=data --username=outline --pwfile=password --auth=scram-sha-256 \
    --encoding=UTF8 --locale=C --no-sync >/dev/null || die "initdb failed"

  # Only binding a port shows that it is free. These lie below the ephemeral range.
  for _ in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 10000))
    if postgres_program pg_ctl start --pgdata=data --log=log --wait --silent -o \
      "-p $port -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=300" </dev/null; then
      export OUTLINE_MCP_TEST_DATABASE_URL="postgres://outline:$password@127.0.0.1:$port/postgres?sslmode=disable"
      return
    fi
  done
  die "PostgreSQL did not start: $(tail -n 5 "$log")"
}

stop_postgres() {
  if [[ -e $postgres_folder/data/postmaster.pid ]]; then
    postgres_program pg_ctl stop --pgdata=data --mode=immediate --wait --silent
  fi
  rm -rf "$postgres_folder"
}

# provide_postgres keeps the caller's OUTLINE_MCP_TEST_DATABASE_URL, or else
# starts a server. It fails if there are no server programs to be had.
provide_postgres() {
  find_or_install_postgres || return 1
  [[ -n ${OUTLINE_MCP_TEST_DATABASE_URL:-} ]] || start_postgres
}
