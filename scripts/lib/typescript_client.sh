# shellcheck shell=bash
# The official TypeScript MCP client, for the test of OAuth. Source common.sh first.

# provide_typescript_client exports OUTLINE_MCP_TEST_TYPESCRIPT_CLIENT, a folder
# whose node_modules has both lines of the client.
provide_typescript_client() {
  local sdk=1.32.3 client=2.6.0
  has_node() { have node && have npm && (($(node -p 'parseInt(process.versions.node)') >= 20)); }
  has_node || PATH=$tools/nodejs/bin:$PATH
  has_node || { install_conda nodejs=22 && hash -r; } || return 1
  [[ -z ${OUTLINE_MCP_TEST_TYPESCRIPT_CLIENT:-} ]] || return 0

  local folder=$tools/typescript-client-$sdk-$client
  if [[ ! -e $folder/installed ]]; then
    say "Installing the TypeScript client in $folder"
    npm install --silent --ignore-scripts --prefix "$folder" \
      "@modelcontextprotocol/sdk@$sdk" "@modelcontextprotocol/client@$client" >&2 || return 1
    touch "$folder/installed"
  fi
  export OUTLINE_MCP_TEST_TYPESCRIPT_CLIENT=$folder
}
