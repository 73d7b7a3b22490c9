#!/bin/sh
# What kspec tune finds and writes, when the time of a launch is the number of its groups.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"
export KSPEC_STYLE=cpu

# spec GROUPS     with all that --write must leave alone
spec() {
    printf '\357\273\277// caf\303\251\r\nop halve(in a: u8[n], out b: u8[n]) {\r\n'
    printf '\teach i < n layout gpu(items=1) layout cpu(items = 1, groups = %s) ' "$1"
    printf '{ b[i] = u8(a[i] >> 1); } // done\r\n}'
}

# The search tries no fewer groups than the device has compute units, and each has work enough.
exits 0 "$2" devices
units=$(sed -n '/(default)$/{n;s/.* \([0-9]*\) compute units/\1/p;}' "$log")
spec $((3 * units)) >halve.kspec
exits 0 "$2" tune halve.kspec n=$((units << 20)) --write --seconds 1e6
said "3.00 times as fast" "For pass 1, on line 3: layout cpu(items = 1, groups = $units)"
said "Wrote it into halve.kspec"
spec "$units" | cmp - halve.kspec || fail "--write did not just put in the clause that it printed"

exits 0 "$2" tune halve.kspec n=$((units << 20)) --write --seconds 1e6
said "No gain" "The spec is unchanged"
spec "$units" | cmp - halve.kspec || fail "--write changed a spec that it could not improve"
