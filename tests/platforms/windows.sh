#!/usr/bin/env bash
# Runs pytest on a Windows Python under Wine, with the arguments given.
# What is missing is installed: Wine with apt, and the rest into .windows/ or $WINDOWS_FOLDER.
set -euo pipefail
cd "$(dirname "$0")/../.."
folder=${WINDOWS_FOLDER:-$PWD/.windows}
python=$folder/python
version=3.12
export WINEPREFIX=$folder/wine WINEARCH=win64 WINEDEBUG=-all
export WINEPATH="Z:$python;Z:$python/Library/bin"

if ! command -v wine >/dev/null; then
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  $as_root apt-get install -y -qq --no-install-recommends wine wine64
fi

if [ ! "$folder/installed" -nt pyproject.toml ]; then
  rm -rf "$python"
  micromamba create --yes --quiet --prefix "$python" --platform win-64 \
    --channel conda-forge --override-channels "python=$version"
  # With it, platform.uname() calls something that Wine 8 lacks.
  rm -f "$python/DLLs/_wmi.pyd"
  mapfile -t needed < <(python3 -c 'import tomllib
print(*tomllib.load(open("pyproject.toml", "rb"))["project"]["dependencies"], sep="\n")')
  # pip reads markers for this machine, so it would leave out colorama.
  python3 -m pip install --quiet --disable-pip-version-check --root-user-action ignore \
    --target "$python/Lib/site-packages" --platform win_amd64 --python-version "$version" \
    --only-binary :all: "${needed[@]}" colorama azure-mgmt-resource-deployments hypothesis \
    pytest pytest-lsp pytest-timeout pytest-xdist
  touch "$folder/installed"
fi
printf 'Z:%s\n' "$PWD" "$PWD/server" >"$python/Lib/site-packages/bicepvm.pth"
# Wine 8 lacks CopyFile2, and shutil can do without it.
echo 'import _winapi; del _winapi.CopyFile2' >"$python/Lib/site-packages/wine.pth"

# Wine's services keep the pipes that they start with, so they get none.
mkdir -p "$WINEPREFIX"
wineserver --persistent </dev/null >/dev/null 2>&1 || true
trap 'wineserver --kill' EXIT
wine wineboot --init </dev/null >/dev/null 2>&1

# Under Wine 8, Python does not start with a plain file as a standard stream.
: | env -u PYTHONDONTWRITEBYTECODE wine "$python/python.exe" -m pytest --quiet --timeout 300 \
  -p no:cacheprovider "$@" 2>&1 | cat
