#!/usr/bin/env bash
# Lints and type-checks the Python probes.
set -euo pipefail
cd "$(dirname "$0")/../probes"

# Every run of darn copies this folder, so no cache may stay in it.
cache="$(mktemp -d)"
trap 'rm -rf "$cache"' EXIT

python3 -m ruff check --no-cache .
python3 -m mypy --strict --cache-dir "$cache" python
