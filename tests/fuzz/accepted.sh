#!/usr/bin/env bash
# usage: accepted.sh FOLDER [FUZZ_EMIT]
# For each file in FOLDER that the compiler accepts, has clang read the output as C, its header as
# C++, and each kernel variant of both families as OpenCL C 1.2, with no extension that its op
# does not ask for. No kernel may have a hidden global, which NVIDIA's compiler reads from address 0.
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
folder=$(readlink -f "${1:?give a folder of specs}")
build=${KERNSPEC_BUILD:-$root/build}
(($# > 1)) || cmake --build "$build" --target fuzz_emit
emit=$(readlink -f "${2:-$build/bin/fuzz_emit}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

host=(clang -fsyntax-only -Wno-everything -pedantic-errors -ferror-limit=3
    -Werror=implicit-function-declaration -I "$root/runtime/include")
device=(clang -S -emit-llvm -O0 -o kernels.ll -x cl -cl-std=CL1.2 -target spir64 -ferror-limit=3
    -I "$root/compiler/skeletons")

compiles() {
    local options
    "${host[@]}" -std=c11 input.c && "${host[@]}" -x c++ -std=c++11 input.h || return 1
    while read -ra options; do
        variants=$((variants + 1))
        "${device[@]}" "${options[@]}" input.cl 2>said || { grep -A2 error: said; return 1; }
        if grep -A2 'double precision constant' said; then return 1; fi
        if grep -m1 @constinit kernels.ll; then return 1; fi
    done < <(sort -u variants)
}

declare -A seen
accepted=0 variants=0 failed=0
for input in "$folder"/*; do
    rm -f variants
    "$emit" "$input" || { echo "The compiler failed on $input"; exit 1; }
    [[ -f variants ]] || continue
    digest=$(cksum <input.c)
    [[ ! ${seen[$digest]:-} ]] || continue
    seen[$digest]=1 accepted=$((accepted + 1))
    compiles || { echo "The code for $input does not compile"; failed=$((failed + 1)); }
done
echo "$accepted different outputs, $variants kernel variants, $failed failed"
((accepted && !failed))
