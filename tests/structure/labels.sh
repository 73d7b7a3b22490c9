#!/bin/sh
# A generated name is a label and a suffix, such as `total_` and `feed`. No name in a spec may give a
# label that could so spell one of the skeletons' own names, or one that another label makes.
#
#     labels.sh KSPECC SKELETONS
set -eu
temporary=$(mktemp -d)
trap 'rm -rf "$temporary"' EXIT
cd "$temporary"

# `SELF(row_start)` counts as the name that the label `a_` makes of it.
cat "$2"/*/*.cl | grep -o 'SELF([A-Za-z0-9_]*)' | sed 's/SELF(\(.*\))/\1/' | sort -u >suffixes
cat "$2"/*/*.cl | sed 's/SELF(/a_/g' | grep -o '[A-Za-z_][A-Za-z0-9_]*' | sort -u >names
awk 'FILENAME == "suffixes" { is_suffix[$0] = 1; next }
     { for (i = 2; i < length($0); i++)
           if (substr($0, i, 1) == "_" && substr($0, i + 1) in is_suffix) print substr($0, 1, i - 1) }' \
    suffixes names | sort -u | grep -vx a >stems

status=0
while read -r stem; do
    echo "op f(out $stem: sum i32) { each { $stem <- 1; } }" >f.kspec
    "$1" --dump=check f.kspec >dump
    if grep -q " ${stem}_ <-" dump; then
        echo "'$stem' keeps its name as a label; add it to the lists in check/labels.c"
        status=1
    fi
done <stems
exit $status
