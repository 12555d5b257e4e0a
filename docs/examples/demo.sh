#!/bin/sh
# Checks the example estate, deploys it to a throwaway sandbox, and changes one parameter.
# Then shows a test that catches a mistake.
set -eu
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
examples=$(cd "$(dirname "$0")" && pwd)
cp -R "$examples/estate/." "$work"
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

# A mask that no longer matches deploys without a word, but a test catches it.
cp -R "$examples/five-tenants" tenants
cd tenants
sed 's/d{4}/d{5}/' "$examples/five-tenants/pipelines/mask_pii.yml" >pipelines/mask_pii.yml
printf '\n$ bicepvm test -k ssn    # with a mistake in the pattern that masks\n'
if bicepvm test -k ssn >test.log; then
  exit 1
fi
cut -c 1-150 test.log
