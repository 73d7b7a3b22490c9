#!/usr/bin/env bash
# usage: system.sh windows|arm FOLDER KSPECC
# Builds Kernspec for that system in FOLDER and runs its tests in an emulator. Then compares what its
# kspecc writes and says with what this machine's KSPECC does.
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
system=$1 folder=$(readlink -m "$2") native=$(readlink -f "$3")
mkdir -p "$folder"
export LC_ALL=C.UTF-8

if [[ $system == windows ]]; then
    export WINEPREFIX=$folder/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    foreign=(wine "$folder/bin/kspecc.exe")
    # Wine's services would otherwise start with each program, and keep its output open.
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill || true' EXIT
    wineserver --persistent >"$folder/wine.log" 2>&1
    wine wineboot >>"$folder/wine.log" 2>&1
else
    foreign=(qemu-aarch64 "$folder/bin/kspecc")
fi

cmake -S "$root/tests/cross/project" -B "$folder" -G Ninja --log-level=WARNING \
    --toolchain "$root/tests/cross/project/$system.cmake" -DCMAKE_BUILD_TYPE=Release
cmake --build "$folder" --parallel "$(nproc)"
ctest --test-dir "$folder" --output-on-failure --no-tests=error -j"$(nproc)"

# Names outside any one code page, and a spec as Notepad saves it.
rm -rf "$folder/compared"
mkdir -p "$folder/compared/données 写真"
cd "$folder/compared"
printf 'const GAIN = 0.1;\n' >"données 写真/係数.kspec"
printf '\357\273\277import "係数.kspec";\r\n/// Plus clair, ça va.\r\n%s\r\n' \
    'op f(inout v: f32[n]) { each i < n { v[i] *= GAIN; } }' >"données 写真/saved.kspec"
"$native" --check "données 写真/saved.kspec"

# generate FOLDER KSPECC...
generate() {
    local output=$1 spec name
    shift
    for spec in "${specs[@]}"; do
        name=$output/${spec//\//_}
        mkdir -p "$name"
        { "$@" -o "$name/made" "$spec" 2>&1 || echo "status $?"; } | tr -d '\r' >"$name/said"
    done
}
ln -s "$root/specs" "$root/tests" .
specs=("données 写真/saved.kspec" specs/*.kspec tests/*/specs/*.kspec tests/errors/{accepted,cases}/*.kspec)
generate native "$native"
generate foreign "${foreign[@]}"
diff -r native foreign
echo "$system: kspecc gives the same $(find native -type f -path '*/made/*' | wc -l) files," \
    "and the same messages, for ${#specs[@]} specs"
