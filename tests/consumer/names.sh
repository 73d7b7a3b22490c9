#!/bin/sh
# Modules whose names meet those of other modules, or of the C library.
# shellcheck source=tests/consumer/common.sh
. "$(dirname "$0")/common.sh"
cp -R "$checkout/tests/consumer/namesakes" .

# The enclosing project's settings reach the runtime too.
quietly cmake -S namesakes -B build -G Ninja "-DKERNSPEC_SOURCES=$work/sources" \
    "-DKERNSPEC_KSPECC=$kspecc" -DCMAKE_UNITY_BUILD=ON -DCMAKE_C_VISIBILITY_PRESET=hidden
# prints PROGRAM TEXT
prints() {
    quietly cmake --build build --target "$1"
    [ "$("build/$1")" = "$2" ] || fail "$1 printed '$("build/$1")', not '$2'"
}
prints two_specs_SHARED "20 11"
prints two_values_SHARED "20 30"
prints one_module_STATIC "20 20"
prints renamed "20 11 -10 10"
for program in two_specs_STATIC two_values_STATIC; do
    refused "filter_apply" cmake --build build --target $program
done

printf '#include "build/%s_kernspec/filter.h"\n' audio_STATIC video_STATIC >both.c
refused "two different modules are named filter" "${CC:-cc}" -Isources/runtime/include -fsyntax-only both.c

[ "$(uname -s)" = Linux ] || exit 0
nm -D --defined-only build/libaudio_SHARED.so | grep -q ' filter_apply_i32_ref$' ||
    fail "dlsym would not find a function by its documented name"

# Later versions of the library add names, of which kspecc cannot know.
getconf GNU_LIBC_VERSION | grep -q ' 2\.3[0-6]$' || exit 0
for library in libc.so.6 libm.so.6; do
    nm -D --defined-only "$("${CC:-cc}" -print-file-name=$library)"
done | sed -n 's/^[0-9a-f]* [^A] \([a-z][a-z0-9]*\)_\([a-z][a-z0-9_]*\)@.*/\1 \2/p' | sort -u >exported
[ "$(wc -l <exported)" -gt 500 ] || fail "too few of the C library's names were found"
while read -r module op; do
    echo "op $op(out r: u8[n]) { each i < n { r[i] = 0; } }" >"$module.kspec"
    refused "already has a meaning in C\|expected" "$kspecc" --check "$module.kspec"
done <exported
