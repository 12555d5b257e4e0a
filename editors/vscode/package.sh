#!/usr/bin/env bash
# Builds dist/bicepvm.vsix.
set -euo pipefail
cd "$(dirname "$0")/../.."
. editors/tools.sh

mkdir -p dist
cd editors/vscode
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
  npm ci --ignore-scripts --no-audit --no-fund
fi
npm run --silent package -- --out ../../dist/bicepvm.vsix </dev/null
