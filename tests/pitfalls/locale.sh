#!/bin/sh
# usage: locale.sh KSPECC TEST_PITFALLS
# Under a locale with a decimal comma, kspecc writes the same files and kernels give the same results.
set -eu
spec=$(dirname "$0")/pitfalls.kspec
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if ! localedef -i de_DE -f ISO-8859-1 "$scratch/comma"; then
    echo "Skipped: the sources of locales are not installed (Debian: locales)"
    exit 77
fi

LC_ALL=C "$1" -o "$scratch/plain" "$spec"
export LOCPATH="$scratch" LC_ALL=comma
"$1" -o "$scratch/german" "$spec"
diff -r "$scratch/plain" "$scratch/german"
# The driver must compile the kernels now, not find them in its cache.
POCL_CACHE_DIR=$scratch/cache CUDA_CACHE_DISABLE=1 "$2" a_decimal_comma_changes_nothing
