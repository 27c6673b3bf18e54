# shellcheck shell=bash
# A browser for the tests of the web view. Source common.sh first.

# find_browser exports OUTLINE_MCP_TEST_BROWSER, the path of Chromium or Chrome.
find_browser() {
  local name
  for name in "${OUTLINE_MCP_TEST_BROWSER:-}" chromium chromium-browser google-chrome google-chrome-stable \
    '/Applications/Chromium.app/Contents/MacOS/Chromium' \
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'; do
    if have "$name"; then
      OUTLINE_MCP_TEST_BROWSER=$(command -v "$name")
      export OUTLINE_MCP_TEST_BROWSER
      return
    fi
  done
  return 1
}

provide_browser() { find_browser || { install_debian chromium && find_browser; }; }
