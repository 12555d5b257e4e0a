#!/usr/bin/env bash
# Builds dist/bicepvm.vsix, with the wheel inside.
set -euo pipefail
cd "$(dirname "$0")/../.."
. editors/tools.sh

mkdir -p dist
rm -rf editors/vscode/dist
"${PYTHON:-python3}" -m pip wheel --quiet --disable-pip-version-check --no-deps --wheel-dir editors/vscode/dist .
cd editors/vscode
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
  npm ci --ignore-scripts --no-audit --no-fund
fi
npm run --silent package -- --out ../../dist/bicepvm.vsix </dev/null
