#!/bin/sh
# kspec run, from each kind of input to each kind of output.
# shellcheck source=tests/workbench/common.sh
. "$(dirname "$0")/common.sh"

# Red counts up by 17 along the rows of the 5 x 3 pictures; see files/make.py.
exits 0 kspec run ops.kspec shift "src=My Photo.PNG" by=0,0,0,0 "dst=New Photo.PNG" reds=reds.csv
holds reds.csv 255 306 357 408 459
exits 0 kspec run ops.kspec shift "src=New Photo.PNG" by=1,2,3,0 -D STEP=10
said "dst: u8x4[3, 5] (10, 20, 30, 255) (27, 21, 32, 255)" "(248, 34, 58, 255) reds: i64[5] 255 306"

exits 0 kspec run ops.kspec copy_f32 a=big_fortran.npy b=copy.csv
holds copy.csv 0,1,2,3 4,5,6,7 8,9,10,11 12,13,14,15 16,17,18,19 20,21,22,23
exits 0 kspec run ops.kspec copy_f32 d=2 a=copy.csv b=again.csv
said "b: f32[2, 3, 4]"
cmp copy.csv again.csv || fail "a CSV changed on its way through"
exits 0 sh -c 'cat planes.tif | kspec run ops.kspec shift src=/dev/stdin by=0'
said "reds: i64[5] 255 306 357 408 459"
printf 'Weight\r\n9\r\n0.5\r\n' >weights.csv
exits 0 kspec run ops.kspec scale v=3 weights=weights.csv
said "'weights.csv' is read from row 2" "total = 1.5"
exits 0 kspec run ops.kspec copy_f32 a=zeros d=2 h=30 w=4
said "b: f32[2, 30, 4] min 0, max 0, mean 0, sum 0"

exits 0 kspec run ops.kspec count v=-1,0.5,0.6,2.9,3,nan lo=-1 hi=3 bins=4
said "counts: u32[4] 1 2 0 1" "2 │ ████████████████ │" " -1 3"
exits 0 kspec run ops.kspec count v=-1,0.5,0.6,2.9 lo=-1 hi=3 bins=4 counts=counts.svg
exits 0 cat counts.svg
said 'd="M80 404V224.0H272.0V44.0H464.0V404.0H656.0V224.0H848.0V404Z"' ">-1</text>" "</svg>"

exits 0 kspec run ops.kspec scale v=1,2,3 v=scaled.npy weights=9,0.125,2,-1
said "total = 1.125"
cp scaled.npy before.npy
exits 0 kspec run ops.kspec scale v=scaled.npy weights=0,1,1,2
said "v: f32[3] 0.125 4 -6"
cmp scaled.npy before.npy || fail "an inout array's input was overwritten"

exits 0 kspec run "$checkout/specs/handwritten.kspec" hello h=2 w=2 --global 2,2
said "17 18 33 34"

# A list is cut to what it was fed, whether a count tells that or the grid does.
cat >lists.kspec <<'END'
op some(in v: i32[n], out kept: list i32[room], out count: sum u64) {
    each i < n { if v[i] > 0 { kept <- v[i]; count <- 1; } }
}
op all(in v: i32[n], out kept: list i32[room]) {
    each j < 2, i < n - 1 { kept <- v[i]; }
}
END
exits 0 kspec run lists.kspec some v=4,-1,5 room=9
said "kept: i32[2] 4 5 count = 2"
exits 0 kspec run lists.kspec some v=0 room=9
said "kept: i32[0], empty"
exits 2 kspec run lists.kspec some v=0 room=9 kept=kept.svg
said "a chart cannot be empty"
exits 0 kspec run lists.kspec some v=4,-1,5 room=2 kept=kept.csv
exits 1 kspec run lists.kspec some v=1,2,3 room=2 kept=kept.csv
said "the list 'kept' was fed 3 values, but has room for only 2"
holds kept.csv 4 5
exits 0 kspec run lists.kspec all v=7,8,9 room=9 kept=kept.csv
holds kept.csv 7 8 7 8
exits 1 kspec run lists.kspec all v=7,8,9 room=3
said "was fed 4 values"

# Failures after the op has run: a value that no PNG holds, and an error in writing a second file.
cp gray.png kept.png
listing=$(ls -A)
exits 2 kspec run ops.kspec ramp h=2 w=2 levels=kept.png
said "a PNG holds integers from 0 to 65535, not -1"
exits 0 kspec run ops.kspec shift src=zeros h=1 w=2000000 by=0
(
    ulimit -f 4000 # blocks: enough for the driver's own files
    exits 2 kspec run ops.kspec shift src=zeros h=1 w=2000000 by=0 dst=kept.png reds=scaled.npy
)
said "cannot write 'reds' to 'scaled.npy': File too large"
cmp kept.png gray.png || fail "a failed run changed a picture"
cmp scaled.npy before.npy || fail "a failed run changed an array"
[ "$(ls -A)" = "$listing" ] || fail "a failed run left a file behind"

# A file that is replaced keeps its permissions, and a link stays a link.
chmod 640 reds.csv
ln -s reds.csv link.csv
exits 0 kspec run ops.kspec ramp h=2 w=2 levels=link.csv
holds reds.csv 0,1 -1,0
[ -n "$(find reds.csv -perm 640)" ] || fail "the permissions changed"

# Only the device knows this range, so the axis counts bins.
exits 0 kspec run "$checkout/specs/histogram.kspec" spanning data=10,20,30 bins=4 counts=found.svg
exits 0 cat found.svg
said "counts, by bin"
