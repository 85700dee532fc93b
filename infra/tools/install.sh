#!/usr/bin/env bash
# Installs the tools that tests and linting use into the folder that dir.sh names; with "peer", the
# benchmark's too. Needs Go, micromamba and flock. It does nothing again until this file changes.
set -euo pipefail
cd "$(dirname "$0")/../.."
tools=$(bash infra/tools/dir.sh)
stamp=$(cksum <infra/tools/install.sh)

# Another checkout may be installing into the same folder. The lock ends with this script.
mkdir -p "$tools"
exec 9<"$tools"
flock 9

# The stamp is written last, so a folder without one holds nothing that anybody uses.
if [ -e "$tools/stamp" ] && [ "$(cat "$tools/stamp")" != "$stamp" ]; then
  echo "$tools holds the tools of another install.sh: remove it, or name another folder in TEST_TOOLS_DIR" >&2
  exit 1
fi

if [ ! -e "$tools/stamp" ]; then
  command -v micromamba >/dev/null || { echo "install micromamba first: it brings moto, cfn-lint, Node and Gitea from conda-forge" >&2; exit 1; }
  rm -rf "$tools/conda"
  micromamba create -y -q -p "$tools/conda" --override-channels -c conda-forge python=3.13 moto cfn-lint=1.47.1 flask flask-cors 'nodejs>=22' gitea=1.25.5
  PATH=$tools/conda/bin:$PATH npm install --prefix "$tools/npm" --no-audit --no-fund --ignore-scripts @modelcontextprotocol/conformance@0.2.0-alpha.12 axe-core@4.14.1 \
    @modelcontextprotocol/server-everything@2026.8.31
  GOBIN=$tools/bin go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@v0.0.0-20261030222936-bef5c4ba774d
  GOBIN=$tools/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
  echo "$stamp" >"$tools/stamp"
fi

if [ "${1:-}" = peer ] && [ ! -e "$tools/peer/stamp" ]; then
  PATH=$tools/conda/bin:$PATH npm install --prefix "$tools/peer" --no-audit --no-fund --ignore-scripts @toolbox-sdk/server-linux-x64@1.12.0
  chmod +x "$tools/peer/node_modules/@toolbox-sdk/server-linux-x64/bin/toolbox"
  touch "$tools/peer/stamp"
fi
