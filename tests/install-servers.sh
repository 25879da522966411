#!/bin/sh
# Take redis-server and mongod from PATH, or install them from conda-forge into .servers.
PATH="$PATH:$PWD/.servers/bin"
command -v redis-server >/dev/null && command -v mongod >/dev/null && exit 0
for installer in micromamba mamba conda; do
    if command -v "$installer" >/dev/null; then
        "$installer" create --yes --quiet --prefix "$PWD/.servers" --override-channels -c conda-forge redis-server mongodb && exit 0
    fi
done
echo "redis-server and mongod are not both on PATH, and micromamba, mamba or conda could not install them."
echo "The tests that need them are left out, and listed at the end."
test -z "$CI"
