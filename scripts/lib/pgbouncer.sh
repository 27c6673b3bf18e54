# shellcheck shell=bash disable=SC2154
# PgBouncer in transaction mode before the throwaway PostgreSQL. Source postgres.sh first.

find_pgbouncer() {
  for pgbouncer in "$(command -v pgbouncer)" /usr/sbin/pgbouncer "$tools/pgbouncer/bin/pgbouncer"; do
    if [[ -x $pgbouncer ]]; then return; fi
  done
  return 1
}

# provide_pgbouncer exports OUTLINE_MCP_TEST_POOLER_PORT. It fails if there is no
# PgBouncer to be had, or if start_postgres did not start the server.
provide_pgbouncer() {
  [[ -n ${postgres_folder:-} ]] || return 1
  find_pgbouncer || { { install_debian pgbouncer || install_conda pgbouncer; } && find_pgbouncer; } || return 1
  local server_port port user=() config=$postgres_folder/pgbouncer.ini
  server_port=$(sed -n 4p "$postgres_folder/data/postmaster.pid")
  echo "\"outline\" \"$(cat "$postgres_folder/password")\"" >"$postgres_folder/users"
  if is_root; then user=(--user=nobody); fi

  # It cannot listen on port 0, and ends at once if its port is taken.
  for _ in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 10000))
    cat >"$config" <<END
[databases]
* = host=127.0.0.1 port=$server_port

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = $port
unix_socket_dir =
auth_type = scram-sha-256
auth_file = $postgres_folder/users
pool_mode = transaction
default_pool_size = 3
END
    "$pgbouncer" "${user[@]}" "$config" >"$postgres_folder/pgbouncer.log" 2>&1 &
    pgbouncer_process=$!
    disown
    while kill -0 "$pgbouncer_process" 2>/dev/null; do
      if grep -qs 'process up' "$postgres_folder/pgbouncer.log"; then
        on_exit stop_pgbouncer
        export OUTLINE_MCP_TEST_POOLER_PORT=$port
        return
      fi
      sleep 0.05
    done
  done
  die "PgBouncer did not start: $(tail -n 5 "$postgres_folder/pgbouncer.log")"
}

stop_pgbouncer() { kill -KILL "$pgbouncer_process"; }
