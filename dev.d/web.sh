# shellcheck shell=bash disable=SC2154
# The workbench: its server's library, Node for the page, and Chromium for the page's tests.

build_packages+=(libcpp-httplib-dev pkg-config)
# Another build of Node may be there already, and Debian's npm would replace it.
command -v node >/dev/null || build_packages+=(nodejs)
command -v npm >/dev/null || build_packages+=(npm)
more_tests+=(test_web)
more_lints+=(lint_web)

install_web_tools() {
  local stamp=$root/web/node_modules/.package-lock.json
  [[ $stamp -nt $root/web/package-lock.json ]] ||
    (cd "$root/web" && npm ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error >&2)
}

test_web() {
  [[ -n ${CHROMIUM:-} ]] || command -v chromium >/dev/null || install chromium
  install_web_tools
  local file
  for file in "$root"/web/tests/*.test.js; do node "$file"; done
}

lint_web() {
  install_web_tools
  local tools=$root/web/node_modules/.bin
  (
    cd "$root" || exit
    "$tools/tsc" -p web
    "$tools/eslint" --config web/eslint.config.js --max-warnings 0 web bench/*.mjs
    "$tools/prettier" --config web/package.json --check web bench/*.mjs
  )
}
