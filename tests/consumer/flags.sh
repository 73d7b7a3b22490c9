#!/bin/sh
# The reference under a user's floating-point flags.
# shellcheck source=tests/consumer/common.sh
. "$(dirname "$0")/common.sh"
cp -R "$checkout/tests/consumer/exact" .

quietly cmake -S exact -B build -G Ninja "-DKERNSPEC_SOURCES=$work/sources" "-DKERNSPEC_KSPECC=$kspecc" \
    "-DCMAKE_C_FLAGS=-ffast-math -ffinite-math-only" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
quietly cmake --build build
quietly build/exact
command=$(jq -r '.[] | select(.file | endswith("source/edges.c")) | .command' build/compile_commands.json)
macros=$(eval "${command%% -o *} -E -dM -x c /dev/null")
case $macros in *__FAST_MATH__* | *"__FINITE_MATH_ONLY__ 1"*) fail "the runtime is built with fast math" ;; esac

# Without CMake's help, the file has to look after itself.
# check COMPILER FLAG...
check() {
    quietly "$@" -Wall -Wextra -Werror -Isources/runtime/include -c build/ops_kernspec/exact.c
    quietly "$1" -o probe exact.o build/CMakeFiles/exact.dir/main.c.o build/kernspec/runtime/libkernspec.a \
        -lOpenCL -lm -pthread
    ./probe || fail "wrong results with: $*"
}
fused=-ffp-contract=fast
if grep -qsw fma /proc/cpuinfo; then fused="$fused -mfma"; fi
for compiler in gcc clang; do
    for flags in -Ofast "-O2 $fused" "-O2 -ffast-math $fused" "-O2 -ffinite-math-only" \
        "-O2 -funsafe-math-optimizations"; do
        # shellcheck disable=SC2086 # several flags
        check $compiler $flags
    done
done
if [ "$(uname -m)" = x86_64 ]; then
    for standard in gnu11 c11; do check gcc -O2 -mfpmath=387 -std=$standard; done
fi
refused single_precision_constant gcc -fsingle-precision-constant -Isources/runtime/include \
    -fsyntax-only build/ops_kernspec/exact.c
