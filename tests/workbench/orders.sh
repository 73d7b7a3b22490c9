#!/bin/sh
# What kspec shows and says of sorts, scatters, ragged grids and keyed scans.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"
specs=$checkout/tests/ops/specs

exits 0 kspec run "$checkout/specs/sort.kspec" top v=3,9,1,7 k=2 best=best.csv
holds best.csv 9 7
exits 0 kspec run "$checkout/specs/sort.kspec" top v=3,9 k=5 best=best.csv
holds best.csv 9 3

exits 0 kspec explain "$specs/orders.kspec" filtered n=1000000 room=10
said "to sample the keys of 'r'" "to find a cutoff for the keys of 'r'" "'r' is sorted by 2 digits" \
    "scatter_digits moves the records"
exits 0 kspec explain "$specs/orders.kspec" rows h=1 w=10000000
said "The body counts the first digit of 'r'" "count_digits"
exits 0 kspec explain "$specs/orders.kspec" rows h=100 w=30
said "'r' is sorted in rows of 30 points, each within one group."
exits 0 kspec explain "$specs/orders.kspec" painted h=100 w=30
said "to find the latest feeds of 'r'" "'r' is a scatter"
exits 0 kspec explain "$specs/ragged.kspec" rows h=100 m=30
said "to sum the lengths of its rows" "visits 100 ragged rows" "Ragged: each group takes an equal share" \
    "'best' folds along the rows"
exits 0 kspec explain "$specs/scans.kspec" upward d=2 h=100 w=30
said "'r' is a keyed scan from the far end down the columns"

# A sort's scratch stays within twice its keys and values, and 64 MiB.
exits 0 kspec explain "$checkout/specs/sort.kspec" places_f32 n=16777216
bytes=$(sed -n 's/^ *Scratch *\([0-9]*\) bytes.*/\1/p' "$log")
[ "$bytes" -le $((2 * 8 * 16777216 + (64 << 20))) ] || fail "a sort takes $bytes bytes of scratch"

# A `var` that has become a reducer keeps its name.
cat >peaks.kspec <<'END'
op peaks(in v: f32[h, w], out peak: f32[h]) {
    each y < h { var most = -INFINITY; for x in 0..w { most = max(most, v[y, x]); } peak[y] = most; }
}
END
exits 0 kspec explain peaks.kspec h=512 w=512
said "'most' folds along the rows"
