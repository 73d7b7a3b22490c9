#!/usr/bin/env bash
# usage: fuzz.sh CORPUS [SECONDS [LIBFUZZER OPTION]...]
# Fuzzes the compiler under ASan and UBSan. CORPUS is a folder that grows from run to run; inputs
# that fail are left in CORPUS-failures. With FUZZ_VALID=1 it mutates specs only into others that
# are accepted. Needs clang and libclang-rt-dev.
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
corpus=$(readlink -m "${1:?give a folder for the corpus}")
build=${KERNSPEC_BUILD:-$root/build}-fuzz

cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 -DKERNSPEC_SANITIZE=address,undefined,fuzzer-no-link
cmake --build "$build" --target fuzz_compiler

# Small inputs run faster, so each paragraph of each spec is a seed of its own.
mkdir -p "$corpus" "$corpus-failures" "$build/seeds"
find "$root/specs" "$root/tests" -name '*.kspec' -print0 |
    xargs -0 awk -v RS= -v folder="$build/seeds" '{ name = folder "/" NR; print > name; close(name) }'

exec "$build/bin/fuzz_compiler" "$corpus" "$build/seeds" -dict="$root/tests/fuzz/words.dict" \
    -artifact_prefix="$corpus-failures/" -max_total_time="${2:-1800}" -max_len=2048 -timeout=20 \
    -print_final_stats=1 "${@:3}"
