#!/bin/sh
# kspec verify passes a sound op, and finds and shrinks faults.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"

mkdir scratch
export TMPDIR="$PWD/scratch"

exits 0 kspec verify ops.kspec gamma
said "gamma ok" "allowing for rounding in r"

# This fold passes the checker's small samples, and goes wrong only when it is fed the 38th element.
cat >late.kspec <<'END'
fn bump(a: i32, b: i32) -> i32 { return a + b + i32(b > 1000); }
op late(in v: i32[n], out r: reduce(bump, 0) i32) { each i < n { if i == 37 { r <- 5000; } } }
END
exits 1 kspec verify late.kspec
said "late FAILED" "n=38 on dense arrays" "but should be 5001" "Is 'bump' associative"

exits 2 env CC=no-such-compiler kspec verify ops.kspec gamma
said "verify needs a C compiler" "there is no 'no-such-compiler'"
exits 2 kspec verify ops.kspec count lo=2 hi=1
said "found no case to try for 'count'" "its end must be above its start"
exits 2 kspec verify "$checkout/specs/handwritten.kspec"
said "hello skipped an extern op has no reference" "no op could be verified"
[ -z "$(find scratch -name 'kspec-*')" ] || fail "a temporary folder was left"
