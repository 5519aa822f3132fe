#!/bin/sh
# Runs `reibun` with the given arguments.
set -eu

# Numba won't even read from a folder that it can't write to.
if ! { mkdir -p "$NUMBA_CACHE_DIR" && cp -R /opt/reibun/kernels/. "$NUMBA_CACHE_DIR"; }; then
  echo "Error: Reibun needs to write to /tmp. With --read-only, add --tmpfs /tmp." >&2
  exit 2
fi
exec reibun "$@"
