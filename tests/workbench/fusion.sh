#!/bin/sh
# What kspec explain says of passes that are fused, and of those that are not.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"
spec=$checkout/tests/structure/pipelines.kspec

exits 0 env KSPEC_STYLE=gpu kspec explain "$spec" diamond h=500 w=700
said "Passes 1 to 3" "as a pipeline" "'soft' is stored, and a ring in registers has 3 rows of it" \
    "Never stored: 'edge'."
exits 0 kspec explain "$spec" separable h=2 w=700
said "A pipeline would do passes 1 and 2, but not for this launch"
exits 0 kspec explain "$spec" with_layout h=50 w=70
said "It is not fused with the pass before it: pass 2 has a layout."
exits 0 kspec explain "$spec" far h=50 w=70
said "The same as for pass 1, so it is built only once." "would cost more than storing its input"
