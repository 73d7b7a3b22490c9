#!/bin/sh
# The TextMate grammar, on words that are keywords only in places, and on the stock specs.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"

tokens() {
    jq -Rsr --slurpfile grammar "$checkout/docs/textmate/kspec.tmLanguage.json" \
        -f "$checkout/tests/workbench/tokens.jq" "$@"
}

tokens >found <<'END'
/// op a(
op sum(in from: u8x4[n] border wrap, out min: scan max f32[n]) /* if */ {
    each i < n layout gpu(items = BINS) { for k in 0..=0x1f { min[i] <- max(list<-1.5e3, PI) by by; } }
END
holds found "comment.line.documentation /// op a(" \
    "storage.type.function op" "entity.name.function sum" \
    "storage.modifier.role in" "variable.parameter from" "storage.type.numeric u8x4" \
    "storage.modifier.border border" "support.constant wrap" \
    "storage.modifier.role out" "variable.parameter min" \
    "storage.modifier.reducer scan" "storage.modifier.reducer max" "storage.type.numeric f32" \
    "comment.block /* if */" "keyword.control each" "keyword.operator <" \
    "keyword.other.layout layout gpu" "keyword.operator =" "variable.other.constant BINS" \
    "keyword.control for" "keyword.control in" "constant.numeric 0" "keyword.operator ..=" \
    "constant.numeric 0x1f" "keyword.operator.feed <-" "support.function max" \
    "keyword.operator <" "keyword.operator -" "constant.numeric 1.5e3" "constant.language PI" \
    "keyword.control by"

# Each op that the compiler finds is one that the grammar finds.
for spec in "$checkout"/specs/*.kspec; do
    tokens "$spec" | sed -n '/^storage.type.function op$/{n;s/^entity.name.function //p;}' >found
    exits 2 kspec run "$spec" no_such_op
    sed 's/.* it has //; s/, /\n/g' "$log" | sed -E 's/_b?[uif][0-9]+(x[234])?$//' | uniq >known
    diff known found >"$log" || fail "the grammar misreads $spec"
done
