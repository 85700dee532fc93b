#!/usr/bin/env bash
# Builds the command of the commit that released the store's first format, for the test that it fails closed on
# what is stored today. Needs Go and git. A checkout without that commit gets a notice, and skips that test.
set -euo pipefail
cd "$(dirname "$0")/../.."
commit=ec645be072682d80b39c9f1ca7d9909a19a18421
binary=$(bash infra/tools/dir.sh)/format-1/toolgate

if [ -e "$binary" ]; then
  exit
fi
if ! git cat-file -e "$commit" 2>/dev/null; then
  echo "This checkout lacks the commit $commit, so its command is not built." >&2
  exit
fi

source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
git archive "$commit" | tar -x -C "$source"
CGO_ENABLED=0 go build -C "$source" -trimpath -buildvcs=false -o "$binary" ./infra/toolgate
