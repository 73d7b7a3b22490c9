#!/bin/sh
# kspec bench, explain and tune. No figure is held against a clock.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"

exits 0 kspec bench ops.kspec scale n=1000 --seconds 0.05 --json
jq -e '.op == "scale" and .sizes == {n: 1000} and .launches >= 1 and
       [.passes[] | [.line, .bytes]] == [[21, 12004], [22, 4004]] and .bytes == 16008 and
       (.bandwidth_gb_per_second as $peak | all(., .passes[];
           (.bytes / .seconds / 1e9 / .gb_per_second - 1 | fabs) < 0.001 and
           (.gb_per_second / $peak / .bandwidth_share - 1 | fabs) < 0.001))' "$log" >/dev/null ||
    fail "the figures do not add up"
exits 0 kspec bench "$checkout/tests/runtime/specs/sample.kspec" count_up h=1 w=9 goal=0 --seconds 0.01
said "the time of all its turns"

exits 0 kspec explain ops.kspec scale
said "(assuming n=16777216)" "Pass 2, on line 22" "'total' folds the whole grid" "merge_results"
exits 0 kspec explain ops.kspec count bins=100
said "(assuming n=16777216 lo=0 hi=1)" "histogram of 100 cells, all in local memory"
exits 0 kspec explain ops.kspec count bins=1e7 lo=1 hi=1e7
said "local memory caches" "Not faster 'counts' has 10000000 cells, but local memory holds"
exits 0 env KSPEC_STYLE=gpu kspec explain ops.kspec gray w=1001
said "kernels for GPUs" "window of 2 x 2" "do not start on a 16-byte boundary"
exits 0 kspec explain "$checkout/tests/ops/specs/patches.kspec" splat
said "indices follow the grid in blocks" "Traversal Patches"
exits 0 kspec explain "$checkout/tests/ops/specs/patches.kspec" channels
said "The last 2 axes make one row"
exits 0 env KSPEC_STYLE=gpu KSPEC_TEST_NVIDIA=1 kspec explain "$checkout/specs/scan.kspec" compact
said "is a list that reads its input once" "Traversal Batches" "1 sweep over"
exits 0 env KSPEC_STYLE=gpu KSPEC_TEST_NVIDIA=1 kspec explain "$checkout/specs/scan.kspec" prefix_sum_f32
said "takes two sweeps"

exits 0 kspec explain "$checkout/specs/heat.kspec" settle h=9 w=9 rate=0.2 tolerance=0 limit=7
said "takes up to 7 turns" "trade their memory" "The host waits for the 'break'" "Passes 5 and 6"
exits 0 kspec explain "$checkout/tests/ops/specs/owned.kspec" blocks
said "Each point owns a line or a block of 'dst'"
exits 0 kspec explain "$checkout/tests/ops/specs/paces.kspec" halved
said "as a pipeline" "is never stored"

# Each way of sharing out a subtraction gives another result, so none may be taken.
cp ops.kspec before.kspec
exits 0 kspec tune ops.kspec difference n=100000 --write --seconds 300
said "100% done" "Rejected layout" "r is " "changed the results"
exits 0 kspec run before.kspec difference v=random n=100000
before=$(cat "$log")
exits 0 kspec run ops.kspec difference v=random n=100000
said "$before"
