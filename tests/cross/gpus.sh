#!/usr/bin/env bash
# usage: gpus.sh BUILD_FOLDER
# Compiles each variant that gpu_variants lists to machine code for an AMD GPU, and to valid SPIR-V.
set -euo pipefail
build=$(readlink -f "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Clang and the translator must be of one version.
translator=$(compgen -c llvm-spirv- | sort -V | tail -n 1)
version=${translator##*-}
export version

# compile FILE OPTION...
compile() {
    local made=made$BASHPID
    local clang=("clang-$version" -c -x cl -cl-std=CL1.2 -w -D__IMAGE_SUPPORT__=1 "$@") # as drivers do
    "${clang[@]}" -O2 -target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib -o "$made.o" &&
        "${clang[@]}" -O0 -target spir64 -emit-llvm -o "$made.bc" &&
        "llvm-spirv-$version" --spirv-max-version=1.0 "$made.bc" -o "$made.spv" &&
        spirv-val "$made.spv" && rm "$made".* && return
    echo "FAILED: $*"
    return 1
}
export -f compile

"$build/bin/gpu_variants" | sort -u >variants
count=$(wc -l <variants)
((count))
echo "Compiling $count GPU variants for AMD and to SPIR-V"
xargs -L 1 -P "$(nproc)" bash -c 'compile "$@"' compile <variants
echo "gpus: all $count variants compile"
