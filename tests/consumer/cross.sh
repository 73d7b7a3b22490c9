#!/bin/sh
# Cross-compiling with a kspecc built for this machine, and the shared runtime. Naming the system
# is enough to make CMake cross-compile, and the programs still run here.
# shellcheck source=tests/consumer/common.sh
. "$(dirname "$0")/common.sh"
cross="-DCMAKE_SYSTEM_NAME=$(uname -s)"

refused "set KERNSPEC_KSPECC" cmake -S project -B build -G Ninja "$cross" "-DKERNSPEC_SOURCES=$work/sources"
build_project build "-DKERNSPEC_KSPECC=$kspecc" -DBUILD_SHARED_LIBS=ON -DKERNSPEC_INSTALL=ON
quietly cmake --install build --prefix "$work/first"
mv first target
rm -r build

if [ "$(uname -s)" = Linux ]; then
    cat target/include/kernspec.h target/include/kernspec/*.h |
        sed -n 's/^KSPEC_API[^(]*[ *]\(kspec_[a-z_]*\)(.*/\1/p' | sort >declared
    nm -D --defined-only "$(find target -name libkernspec.so)" | awk '$3 !~ /^_/ { print $3 }' | sort >exported
    [ -s declared ] || fail "the headers declare no API"
    diff declared exported || fail "the runtime must export exactly its API"
fi

refused "has no kspecc" cmake -S project -B found -G Ninja "$cross" "-DCMAKE_PREFIX_PATH=$work/target"
build_project found "-DKERNSPEC_KSPECC=$kspecc"
cp "$kspecc" project/kspecc
build_with_pkg_config "$work/target" KSPECC=./kspecc
