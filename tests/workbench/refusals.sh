#!/bin/sh
# Help, and command lines that must be refused before anything runs.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"

for command in devices run verify bench tune explain; do
    exits 0 kspec "$command" --help
    said "usage: kspec $command" "--device" "-D NAME=VALUE" "Example: kspec $command"
done
exits 0 kspec devices -D STEP=2
said "0: " "(default)" "compute units" "local memory"

# refuses WORDS ARGUMENT...
refuses() {
    words=$1
    shift
    exits 2 kspec "$@"
    said "$words"
}
refuses "no command was given"
refuses "there is no command 'check'" check ops.kspec
refuses "kspec run has no option '--json'" run ops.kspec --json
refuses "--seconds needs a number above 0" tune ops.kspec --seconds soon
refuses 'no OpenCL device matches "abacus"' run ops.kspec ramp --device abacus
refuses "-D STRIDE changes nothing" run ops.kspec ramp -DSTRIDE=2
refuses "cannot read the spec 'none.kspec'" run none.kspec
refuses "has no op 'rump'; it has shift," run ops.kspec rump
refuses "name it with its type: copy_f32, copy_u8" run ops.kspec copy
refuses "expected NAME=VALUE, not 'gray.png'" run ops.kspec gray gray.png
refuses "'source' is no parameter or size of gray(in src:" run ops.kspec gray source=gray.png
refuses "give src=FILE by=NUMBER for shift(" run ops.kspec shift
refuses "give w=SIZE for" run ops.kspec ramp h=2
refuses "must be a whole number" run ops.kspec ramp h=2.5
refuses "'levels' is too large" run ops.kspec ramp h=1e7 w=1e7
refuses "the size h is 3 in 'src', but 4 in the command line" run ops.kspec gray src=gray.png h=4
refuses "the size n is 2 in 'v', but 1 in 'weights'" run ops.kspec scale v=1,2 weights=1,2
echo "op wider(in v: u8[n], inout d: i32[4 * n]) { each i < n { d[4 * i] = v[i]; } }" >wider.kspec
refuses "'d' must be i32[8], but '1,2' gives i32[2]" run wider.kspec wider v=1,2 d=1,2
refuses "'by' is of u8x4, which cannot hold 256" run ops.kspec shift by=1,2,256,4
refuses "give it one number, or 4 with commas" run ops.kspec shift by=1,2
refuses "its end must be above its start" run ops.kspec count v=1 lo=2 hi=1 bins=4
refuses "the picture is u8x3 (RGB), and the parameter's u8 would" run ops.kspec gray "src=My Photo.PNG"
refuses "cannot read 'truncated.jpg' for 'src': it is truncated" run ops.kspec gray src=truncated.jpg
echo 'Dear reader' >letter.txt
refuses "it is text with no row of numbers" run ops.kspec gray src=letter.txt
refuses "must end in .png, .npy, .csv or .svg" run ops.kspec ramp h=2 w=2 levels=ramp.jpg
refuses "a chart needs a histogram" run ops.kspec ramp h=9 w=2 levels=ramp.svg
refuses "its folder does not exist" run ops.kspec ramp h=2 w=2 levels=none/ramp.npy
refuses "'dst' goes there too" run ops.kspec shift src=rgba.png by=0 dst=a.npy reds=./a.npy
refuses "give its global size" run "$checkout/specs/handwritten.kspec" hello h=1 w=1

echo 'op broken(out a: u8) { each { a = b; } }' >broken.kspec
exits 1 kspec run broken.kspec
said "broken.kspec:1:35: error:"
