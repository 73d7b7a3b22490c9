#!/bin/sh
# Each example in these pages that has a whole op compiles by itself.
#
#     examples.sh KSPECC PAGE...
set -eu
kspecc=$1
shift
temporary=$(mktemp -d)
trap 'rm -rf "$temporary"' EXIT

awk -v folder="$temporary" '
    /^```/ { file = $0 == "```kspec" ? folder "/example" ++count ".kspec" : ""; next }
    file { print > file }' "$@"

cd "$temporary"
# With no example, the pattern stays as it is and grep fails.
grep -l '^op ' example*.kspec >whole
while read -r example; do "$kspecc" --verify -o . "$example"; done <whole
