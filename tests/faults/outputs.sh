#!/bin/sh
# usage: outputs.sh FAILING_KSPECC
# Whatever stops kspecc, it says why, and each earlier output stays whole.
set -eu
kspecc=$1
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"
echo 'const K = 1; op f(out r: u8[n]) { each i < n { r[i] = K; } }' >x.kspec
"$kspecc" -o old x.kspec
"$kspecc" -o new -D K=2 x.kspec

fail() {
    echo "$1" >&2
    cat said >&2
    exit 1
}

# expect_old_outputs WORDS
expect_old_outputs() {
    grep -q "^kspecc: error: .*$1" said || fail "the message should say: $1"
    diff -r old out || fail "the earlier outputs have changed"
}

call=0
while true; do
    call=$((call + 1))
    rm -rf out
    cp -R old out
    if FAILING_CALL=$call "$kspecc" -o out -D K=2 x.kspec >injected 2>said; then
        diff -r new out || fail "call $call failed unnoticed"
        [ -s injected ] || break
    elif grep -q "Read-only" said; then
        # Only a failure among the final renames can leave old files beside new ones.
        for name in x.c x.cl x.clh x.h; do
            cmp -s old/$name out/$name || cmp new/$name out/$name || fail "$name is not whole"
        done
        [ "$(find out -type f | wc -l)" -eq 4 ] || fail "a draft was left behind"
    else
        expect_old_outputs '\(out of memory\|No space left\|Permission denied\)'
    fi
done
[ $call -gt 15 ] || fail "only $call calls could be failed"

# The same without pretence, as far as the system allows.
rm -rf out
cp -R old out
(trap '' XFSZ && ulimit -f 8 && "$kspecc" -o out -D K=2 x.kspec 2>said) && fail "a file passed the size limit"
expect_old_outputs "File too large"
chmod a-w out
if [ ! -w out ]; then
    "$kspecc" -o out -D K=2 x.kspec 2>said && fail "a read-only folder was written"
    expect_old_outputs "Permission denied"
fi
