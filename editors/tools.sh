# Sourced from the repository's root. Finds programs, and installs missing ones into .editors/.

# from_conda PACKAGE PROGRAM ADVICE: prints the program's path.
from_conda() {
  local prefix="$PWD/.editors/$1"
  if [ ! -x "$prefix/bin/$2" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "error: $2 is missing. Install it, or micromamba to have it fetched. $3" >&2
      return 1
    fi
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$1" >&2 || return
  fi
  echo "$prefix/bin/$2"
}

if ! command -v npm >/dev/null; then
  npm=$(from_conda nodejs npm "It comes with Node.js 20 or later.")
  PATH="$(dirname "$npm"):$PATH"
fi
