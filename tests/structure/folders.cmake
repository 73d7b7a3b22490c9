# cmake -DROOT=<project> -P folders.cmake
#
# A folder of the compiler includes only itself and those of earlier levels.
cmake_minimum_required(VERSION 3.21)

set(levels support ir syntax check analyse transform lower schedule launch "emit|explain"
           compile "kspecc|workbench" python)
set(earlier kernspec) # the descriptor format
file(GLOB_RECURSE unplaced RELATIVE "${ROOT}/compiler" "${ROOT}/compiler/*.[chy]" "${ROOT}/compiler/*.re")
foreach(level IN LISTS levels)
  set(files ${unplaced})
  list(FILTER files INCLUDE REGEX "^(${level})/")
  list(FILTER unplaced EXCLUDE REGEX "^(${level})/")
  if(NOT files)
    message(SEND_ERROR "there are no files in compiler/${level}")
  endif()
  foreach(file IN LISTS files)
    string(REGEX MATCH "^[a-z]+" own "${file}")
    file(STRINGS "${ROOT}/compiler/${file}" includes REGEX "^#include \"[^\"]*/")
    list(FILTER includes EXCLUDE REGEX "\"(${earlier}|${own})/")
    if(includes)
      message(SEND_ERROR "compiler/${file} includes what is not of an earlier stage: ${includes}")
    endif()
  endforeach()
  string(APPEND earlier "|${level}")
endforeach()
if(unplaced)
  message(SEND_ERROR "give their folders a place among the levels: ${unplaced}")
endif()
