#!/bin/sh
# usage: installed.sh PYTHON
# Makes a wheel from a git URL, installs it into a new environment outside the checkout, and uses it
# where there is no C compiler. Then runs the tests there, against the latest NumPy and PyOpenCL.
set -eu
checkout=$(cd "$(dirname "$0")/../.." && pwd)
unset PYTHONPATH GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
cd "$work"

mkdir sources
for part in CMakeLists.txt README.md pyproject.toml compiler runtime specs; do
    cp -R "$checkout/$part" sources
done
git -C sources init -q
git -C sources add .
git -C sources -c user.name=test -c user.email=test@example.invalid commit -qm Sources

"$1" -m venv env
env/bin/pip wheel -q --no-deps -w wheels "git+file://$work/sources"
rm -rf sources
env/bin/pip install -q wheels/kernspec-*-cp311-abi3-*.whl

cat >twice.kspec <<'END'
op twice(in v: i32[n], out w: i32[n]) { each i < n { w[i] = 2 * v[i]; } }
END
# PoCL needs a linker for its kernels.
ln -s "$(command -v ld)" env/bin/ld
PATH=$work/env/bin kspecc -o made twice.kspec
grep -q twice_twice_host made/twice.h
PATH=$work/env/bin CC=false python - <<'END'
import importlib.metadata, importlib.resources
import kernspec

assert kernspec.load("twice.kspec").twice([1, 2, 3]).tolist() == [2, 4, 6]
assert kernspec.__version__ == importlib.metadata.version("kernspec")
for name in "py.typed", "_core.pyi":
    assert (importlib.resources.files(kernspec) / name).is_file(), name
END

env/bin/pip install -q pytest pyopencl
KSPECC=$work/env/bin/kspecc env/bin/python -B -m pytest -q -p no:cacheprovider "$checkout/tests/python"
