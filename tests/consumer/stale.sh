#!/bin/sh
# Launchers are generated again exactly when something that they come from has changed.
# shellcheck source=tests/consumer/common.sh
. "$(dirname "$0")/common.sh"
cp "$kspecc" kspecc
cp project/scale.kspec sound.kspec

# expect_generations COUNT WHEN
expect_generations() {
    quietly cmake --build build --target ops
    count=$(grep -c "Generating launchers" "$log" || true)
    [ "$count" = "$1" ] || fail "$generator: $count generations instead of $1 $2"
}

# File times are coarse, so an edit may have to be repeated until it is the newer.
expect_one_generation() {
    until [ "$(find "$1" -newer build/ops_kernspec/scale.cl)" ]; do touch "$1"; done
    expect_generations 1 "after a change to $1"
    expect_generations 0 "in the next build after a change to $1"
}

for generator in Ninja "Unix Makefiles"; do
    rm -rf build
    quietly cmake -S project -B build -G "$generator" "-DKERNSPEC_SOURCES=$work/sources" \
        "-DKERNSPEC_KSPECC=$work/kspecc"
    expect_generations 1 "at first"
    expect_generations 0 "with no change"
    for input in project/scale.kspec project/common.kspec project/negate.cl project/parts/sign.h kspecc; do
        expect_one_generation "$input"
    done

    cp build/ops_kernspec/scale.c earlier.c
    echo "op faulty(" >>project/scale.kspec
    refused "scale.kspec:.*error" cmake --build build --target ops
    refused "scale.kspec:.*error" cmake --build build --target ops
    cmp earlier.c build/ops_kernspec/scale.c || fail "a failed run changed its earlier output"
    cp sound.kspec project/scale.kspec
    expect_one_generation project/scale.kspec
done

quietly cmake --build build
check_programs build
