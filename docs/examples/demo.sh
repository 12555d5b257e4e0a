#!/bin/sh
# Checks the example estate, deploys it to a throwaway sandbox, and changes one parameter.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$(dirname "$0")/estate/." "$work"
cd "$work"
export SIEM_TOKEN=not-a-real-token

step() {
  printf '\n$ %s\n' "$*"
  "$@"
}

step bicepvm check
step bicepvm whatif main.bicep --params lab.bicepparam
printf '\n$ bicepvm deploy main.bicep --params lab.bicepparam --yes\n'
# It begins with the what-if above, so only what follows that is shown.
bicepvm deploy main.bicep --params lab.bicepparam --yes >deploy.log
sed '1,/^What-if:/d' deploy.log
step bicepvm whatif main.bicep --params lab.bicepparam -p bufferHours=48
