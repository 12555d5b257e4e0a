#!/usr/bin/env bash
# Tests the packaged extension, the grammar and the Neovim set-up against $BICEPVM.
# CODE_SERVER, NVIM_BIN and CHROMIUM name programs that are installed already.
set -euo pipefail
cd "$(dirname "$0")/../.."
. editors/tools.sh

chromium_from_apt() {
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "error: chromium is missing. Install it, or name a Chrome in CHROMIUM." >&2
    return 1
  fi
  apt-get update -qq >&2 &&
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium >&2 &&
    command -v chromium
}

: "${CODE_SERVER:=$(from_conda code-server code-server "CODE_SERVER names an installed one.")}"
: "${NVIM_BIN:=$(from_conda nvim nvim "NVIM_BIN names an installed one, 0.11 or later.")}"
: "${CHROMIUM:=$(command -v chromium || chromium_from_apt)}"
[ -n "$CODE_SERVER" ] && [ -n "$NVIM_BIN" ] && [ -n "$CHROMIUM" ] || exit 1
export CODE_SERVER NVIM_BIN CHROMIUM

[ $# -gt 0 ] || set -- tests/editors/*.test.mjs
exec node --test --test-concurrency=1 --test-reporter=spec "$@"
