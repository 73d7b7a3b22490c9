#!/usr/bin/env bash
# Shows that the random tests can fail: plants one-line faults in a copy of the compiler, one at a
# time, and looks for seeds that pass without the fault and fail with it.
#
#     tests/random/plant.sh BUILD_FOLDER [NAME]...
#     tests/random/plant.sh --check                    only that each fault can still be planted
set -euo pipefail

root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
folder=${1:?give the build folder}
[[ $folder == --check ]] || programs=$(readlink -f "$folder/bin")
chosen=" ${*:2} "
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$root"/{CMakeLists.txt,compiler,runtime,specs} "$work"
cd "$work"

build() {
    cmake --build build --target kspecc --parallel "$(nproc)" >build.log 2>&1 || {
        cat build.log
        exit 1
    }
}

# try TEST KSPECC BATCH
try() {
    local specs=("$programs/test_random" --kspecc "$2" --seeds "$(($3 * 10))..$(($3 * 10 + 10))")
    case $1 in
    prover) "$programs/test_random_prover" "$2" $(($3 * 500)) $(($3 * 500 + 500)) ;;
    races)
        oclgrind --data-races --uniform-writes --max-errors 1 --max-wgsize 64 \
            --build-options '-cl-opt-disable -Dalways_inline=unused' "${specs[@]}" --only gpu --points 400
        ;;
    rows | temps | pipelines | orders | ragged)
        "$programs/test_random" --kspecc "$2" --seeds "$(($3 * 170))..$(($3 * 170 + 170))" --theme "$1" --only cpu --once
        ;;
    *) "${specs[@]}" --only "$1" ;;
    esac
}

# plant NAME TEST FILE OLD NEW
plant() {
    [[ $chosen == '  ' || $chosen == *" $1 "* ]] || return 0
    local file=compiler/$3 text batch
    text=$(<"$file")
    if [[ $text != *"$4"* ]]; then
        echo "$1: $file no longer holds '$4'" >&2
        exit 1
    fi
    [[ $folder != --check ]] || return 0
    printf '%s\n' "${text/"$4"/"$5"}" >"$file"
    build
    printf '%s\n' "$text" >"$file"
    for ((batch = 0; batch < 50; batch++)); do
        if ! try "$2" "$work/build/bin/kspecc" "$batch" >faulty.log && try "$2" "$work/sound" "$batch" >/dev/null; then
            echo "$1: caught by $(grep '^seed ' faulty.log | grep -v -m 1 'not run' | cut -c 1-120)"
            return 0
        fi
    done
    echo "$1: NOT caught" >&2
    missed=1
}

if [[ $folder != --check ]]; then
    cmake -S . -B build -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Debug >/dev/null
    build
    cp build/bin/kspecc sound
fi
missed=0

plant scan cpu skeletons/order/scan.cl 'SELF(EXCLUSIVE) ? running : next' 'next'
plant tie gpu skeletons/fold/position.cl '(u64)b.place[lane] >= (u64)a.place[lane]' '(u64)b.place[lane] <= (u64)a.place[lane]'
plant room cpu skeletons/order/list.cl 'min(state->prefix.carry.value, given->room)' 'min(state->prefix.carry.value, given->room + 1)'
plant boundary gpu skeletons/traversal/tiles.cl 'k >= low ?' 'k > low ?'
plant last-bin cpu skeletons/table/integer_bins.cl 'sample <= bins->last' 'sample < bins->last'
plant barrier races skeletons/fold/across.cl 'SYNC();' ''
plant strict prover check/prover.c 'strict ? -1 : 0' '-1'
plant top prover check/bounds.c 'index)), -1)' 'index)), 0)'
plant remainder prover check/symbolic.c 'linear_offset(linear_subtract(right, atom), -1)' 'linear_offset(linear_subtract(right, atom), -2)'
plant range reference ir/range.c 'wide_max(left.low, wide_negate(largest))' 'wide(0)'
plant promotion reference check/operator.c 'keeps_shared || first == SCALAR_BOOL' 'true'
plant offset cpu analyse/access.c 'offsets.high = wide_to_i64(range.high)' 'offsets.high = wide_to_i64(range.low)'
plant inlining cpu transform/inline_temps.c 'temps &= ~consumer->gathered;' ''
plant liveness temps transform/dead_code.c 'mark(live, statement->body);' ''
plant trips cpu transform/narrow.c 'trip < counter->trips' 'trip + 1 < counter->trips'
plant mask cpu transform/strength.c ': divisor - 1));' ': divisor));'
plant footprint cpu schedule/windows.c 'index->offsets.low < all->low' 'false'
plant fusion rows schedule/fusion.c 'strays & shared ||' ''
plant margin cpu launch/interior.c 'offsets.scale - 1 - offsets.low' 'offsets.scale - 2 - offsets.low'
plant reflection pipelines schedule/margins.c '!ring->is_loaded && is_periodic(ring->border)' 'false'
plant halo pipelines schedule/margins.c 'beyond(arena, reader.above, rows, down.back)' 'down.back'
plant stability orders skeletons/sort/short_rows.cl '(other - first < k)' '(other - first > k)'
plant key orders skeletons/order/keyed.cl 'run->keys[k] == last ? running' 'true ? running'
plant row ragged skeletons/traversal/ragged.cl 'walk->first - walk->from' 'walk->first - walk->from + 1'
exit "$missed"
