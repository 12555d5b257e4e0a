#!/usr/bin/env bash
# Runs pytest on the newest Python that conda-forge has, with the arguments given.
set -euo pipefail
cd "$(dirname "$0")/../.."
python=$PWD/.newest-python

if [ ! "$python/installed" -nt pyproject.toml ]; then
  rm -rf "$python"
  micromamba create --yes --quiet --prefix "$python" --channel conda-forge python pip
  "$python/bin/python" -m pip install --quiet --disable-pip-version-check \
    --root-user-action ignore --editable . hypothesis pytest pytest-lsp pytest-xdist
  touch "$python/installed"
fi
"$python/bin/python" --version
exec "$python/bin/python" -m pytest --quiet "$@"
