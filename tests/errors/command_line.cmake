# cmake -DKSPECC=<program> -DFOLDER=<scratch> -P command_line.cmake
#
# What a build system relies on: exit statuses, and which files are written with what bytes.
cmake_minimum_required(VERSION 3.21)

include("${CMAKE_CURRENT_LIST_DIR}/running.cmake")

set(spec [[
/// Bins, and
/// a second line.
const BINS = 4;
op count(in v: u8[n], out r: histogram u32(bins = BINS)) {
    each i < n {
        r <- v[i] /
            2 > 3 ? v[i] : 0;
    }
}
]])
file(WRITE "${FOLDER}/x.kspec" "${spec}")

# Faulty calls.
expect(2 "no spec was given.*usage:")
expect(2 "-o DIR, or use --check" x.kspec)
expect(2 "-o needs a value" x.kspec -o)
expect(2 "unknown option '--chekc'" --chekc x.kspec)
expect(2 "one spec at a time" --check x.kspec x.kspec)
expect(2 "-D needs NAME=VALUE" --check -D BINS x.kspec)
expect(2 "no stage 'parse' to dump; there are: check .*launch" --dump=parse x.kspec)
expect(2 "no stage '' to dump" --dump= x.kspec)
expect(2 "cannot read 'absent.kspec'" --check absent.kspec)
expect(2 "cannot write 'x.kspec/x.c'" -o x.kspec x.kspec)

# Calls that write nothing.
expect(0 "^usage:" --help)
expect(0 "^kspecc [0-9]+\\.[0-9]+" --version)
expect(0 "^$" --check x.kspec)
expect(0 "^$" --check -o unwanted --depfile unwanted.d x.kspec)
expect(0 "^$" --check --shared-defines -D OTHER=1 x.kspec)
expect(0 "^op count {.*histogram" --verify --dump=structure x.kspec)
expect(0 "^op count {.*histogram" --check --dump=structure x.kspec)
expect_files(. x.kspec)

expect(0 "^$" -o first x.kspec)
expect_text(first/x.h "#define X_BINS [(]?4")
expect_text(first/x.h "a second line")
expect(0 "^$" -o defined/deeper -D BINS=8 -DBINS=64 x.kspec)
expect_text(defined/deeper/x.h "#define X_BINS [(]?64")

# Neither an editor's habits nor the spec's folder reach the output.
string(ASCII 239 187 191 byte_order_mark)
set(marked "${byte_order_mark}${spec}")
string(REPLACE "\n" "\r\n" returns "${spec}")
string(REPLACE "    " "\t" tabs "${spec}")
string(REPLACE "\n" "\r" old_returns "${spec}")
string(STRIP "${spec}" unended)
foreach(habit marked returns old_returns tabs unended)
  file(WRITE "${FOLDER}/specs/${habit}/x.kspec" "${${habit}}")
  expect(0 "^$" -o ${habit} "${FOLDER}/specs/${habit}/x.kspec")
  expect_first_outputs(${habit})
endforeach()

string(ASCII 255 254 utf16_mark)
file(WRITE "${FOLDER}/wide.kspec" "${utf16_mark}op")
expect(1 "^wide.kspec:1:1: error: .*UTF-16.*UTF-8" --check wide.kspec)

# A failed run leaves earlier outputs whole, whether the spec or the last write is at fault.
expect(0 "^$" -o kept x.kspec)
expect(1 "error: the number of bins" -o kept -D BINS=0 x.kspec)
expect(2 "cannot write 'first'" -o kept -D BINS=8 --depfile first x.kspec)
expect_first_outputs(kept)

# The depfile names every file that was read, and none of them is ever written over.
file(WRITE "${FOLDER}/y.kspec"
     "import \"two words/outer.kspec\";\nextern op y(out r: u32[n]) from \"y.cl\";\n")
file(WRITE "${FOLDER}/two words/outer.kspec" "import \"inner.kspec\";\n")
file(WRITE "${FOLDER}/two words/inner.kspec" "const INNER = 1;\n")
file(WRITE "${FOLDER}/y.cl" "kernel void y(global uint *r) {}\n")
expect(0 "^$" -o made --depfile made/y.d y.kspec)
foreach(pattern "^made/y.c:" " y.kspec" "two. words/outer.kspec" "two. words/inner.kspec" " y.cl")
  expect_text(made/y.d "${pattern}")
endforeach()
expect(2 "one of the spec's own files" -o . y.kspec)
expect_text(y.cl "^kernel void y")

# --module names the functions, the constants and the files.
expect(0 "^$" -o renamed --module audio x.kspec)
expect_files(renamed audio.c audio.cl audio.clh audio.h)
expect_text(renamed/audio.h "#define AUDIO_BINS 4.*audio_count_ref[(]")
expect(2 "'../up' cannot name a module" -o renamed --module ../up x.kspec)
file(WRITE "${FOLDER}/clock.kspec" "op gettime(out r: u8[n]) { each i < n { r[i] = 0; } }")
expect(1 "'clock_gettime' already has a meaning in C" --check clock.kspec)
expect(0 "^$" --check --module my_clock clock.kspec)
