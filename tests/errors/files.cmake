# cmake -DKSPECC=<program> -DFOLDER=<scratch> -P files.cmake
#
# Specs of several files: their limits, how they are saved, and what they are called.
cmake_minimum_required(VERSION 3.21)

include("${CMAKE_CURRENT_LIST_DIR}/running.cmake")

foreach(number RANGE 100)
  math(EXPR next "${number} + 1")
  file(WRITE "${FOLDER}/chain/part${number}.kspec" "import \"part${next}.kspec\";\n")
endforeach()
file(WRITE "${FOLDER}/chain/part101.kspec" "")
expect(0 "^$" --check chain/part1.kspec)
expect(1 "past the limit of 100 imports" --check chain/part0.kspec)

string(REPEAT "// 16 bytes.   \n" 32768 half)
file(WRITE "${FOLDER}/half.kspec" "${half}")
file(WRITE "${FOLDER}/full.kspec" "${half}${half}")
file(WRITE "${FOLDER}/over.kspec" "${half}${half} ")
file(WRITE "${FOLDER}/together.kspec" "${half}import \"half.kspec\";")
expect(0 "^$" --check full.kspec)
expect(1 "larger than the limit of 1048576 bytes" --check over.kspec)
expect(1 "together the files are past the limit of 1048576 bytes" --check together.kspec)

set(externs "")
foreach(number RANGE 99)
  string(APPEND externs "extern op e${number}(out r: u8[n]) from \"half.kspec\";\n")
endforeach()
file(WRITE "${FOLDER}/externs.kspec" "${externs}")
expect(1 "past the limit of 1048576 nodes" --check externs.kspec)

# Imports and hand-written kernels are cleaned as the spec itself is.
function(write_project folder start line_end last)
  file(WRITE "${FOLDER}/${folder}/x.kspec"
       "import \"size.kspec\";\nextern op k(out r: u8[SIZE]) from \"k.cl\";\n")
  file(WRITE "${FOLDER}/${folder}/size.kspec" "${start}/// Rows.${line_end}const SIZE = 4;${last}")
  file(WRITE "${FOLDER}/${folder}/k.cl" "${start}kernel void k(global uchar *r) {${line_end}}${last}")
endfunction()
string(ASCII 239 187 191 byte_order_mark)
write_project(clean "" "\n" "\n")
write_project(saved "${byte_order_mark}" "\r\n" "")
expect(0 "^$" -o first clean/x.kspec)
expect(0 "^$" -o second saved/x.kspec)
expect_first_outputs(second)

string(ASCII 254 255 utf16_mark)
write_project(wide "${utf16_mark}" "\n" "\n")
expect(1 "cannot import 'wide/size.kspec': it is UTF-16" --check wide/x.kspec)
expect(1 "error: .*UTF-16" --check "${CMAKE_CURRENT_LIST_DIR}/unmarked_utf16.txt")

if(CMAKE_HOST_UNIX)
  foreach(name "quo\"te" "line\nbreak" "return\rhere" "what??!")
    file(WRITE "${FOLDER}/${name}.kspec" "module m;")
    expect(1 "C cannot include a header .* rename this file" -o named "${name}.kspec")
  endforeach()
endif()

# What a hand-written kernel includes.
file(WRITE "${FOLDER}/includes/x.kspec" "extern op k(out r: u8[4]) from \"k.cl\";\n")
function(expect_include status pattern kernel)
  file(WRITE "${FOLDER}/includes/k.cl" "${kernel}")
  expect(${status} "${pattern}" -o included includes/x.kspec)
endfunction()
expect_include(1 "k.cl:2:10: error: cannot include 'absent.h': No such" "\n#include \"absent.h\"")
expect_include(1 "cannot include 'NAME': write the file's name" "#include NAME")
expect_include(1 "cannot include 'k.cl': it includes itself" "#include \"k.cl\"")
expect_include(1 "past the limit of 1048576 bytes" "#include \"../half.kspec\"\n#include \"../half.kspec\"")
expect_include(0 "^$" "/*\n#include \"absent.h\"\n*/\n// #include \"absent.h\"\n#include <driver.h>")
expect_include(0 "^$" "#ifdef HOST\n#include \"absent.h\"\n#endif\n")
expect_text(included/x.c "#error ..cannot include 'absent.h'.*#endif.*#line 4 ..k.cl")
