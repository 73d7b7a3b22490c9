#!/bin/sh
# The dumps that a document quotes are true. A `console` block starts with a command, which must
# print its other lines in order; `...` stands for any lines. The first `kspec` block is the spec.
#
#     quoted.sh DOCUMENT KSPECC SPEC_NAME
set -eu
PATH=$(dirname "$2"):$PATH
temporary=$(mktemp -d)
trap 'rm -rf "$temporary"' EXIT
cd "$temporary"

awk -v spec="$3" '
    /^```/ { file = $0 == "```console" ? "quote" ++quotes : $0 == "```kspec" && !specs++ ? spec : ""; next }
    file { print > file }' "$1"

for quote in quote*; do
    sh -c "$(sed -n '1s/^\$ //p' "$quote")" >printed
    if ! awk '
        BEGIN { count = at = 0 }
        FILENAME == "printed" { lines[count++] = $0; next }
        FNR == 1 { next }
        $1 == "..." { skips = 1; next }
        { while (skips && at < count && lines[at] != $0) at++ }
        at == count || lines[at++] != $0 { print "not printed there: " $0; exit 1 }
        { skips = 0 }
        END { if (!skips && at < count) exit 1 }' printed "$quote"; then
        cat printed
        echo "$1 no longer quotes this: $(head -n 1 "$quote")"
        exit 1
    fi
done
