#!/bin/sh
# Builds /opt/reibun from the checkout in the current folder. The argument names extras, such as "encoder".
set -eu

python3 -m venv --without-pip /opt/reibun
installer=$(mktemp -d)
python3 -m venv "$installer"
"$installer/bin/pip" --python /opt/reibun/bin/python install --quiet --no-cache-dir \
  --disable-pip-version-check --constraint constraints.txt ".${1:+[$1]}"
rm -r "$installer"

NUMBA_CACHE_DIR=/opt/reibun/kernels /opt/reibun/bin/python docker/compile_kernels.py
cp docker/start.sh docker/health.py /opt/reibun/
chmod -R a+rX /opt/reibun
