# cmake -DKSPECC=<program> -DFOLDER=<scratch> -DROOT=<project> -P documents.cmake
#
# Every block of the README and docs/ that is marked `kspec` compiles without a word.
cmake_minimum_required(VERSION 3.21)

file(REMOVE_RECURSE "${FOLDER}")
file(GLOB documents "${ROOT}/README.md" "${ROOT}/docs/*.md")
set(checked 0)
foreach(document IN LISTS documents)
  file(READ "${document}" rest)
  while(rest MATCHES "```kspec\r?\n(.*)")
    string(FIND "${CMAKE_MATCH_1}" "```" end)
    string(SUBSTRING "${CMAKE_MATCH_1}" 0 ${end} example)
    string(SUBSTRING "${CMAKE_MATCH_1}" ${end} -1 rest)
    file(WRITE "${FOLDER}/example.kspec" "${example}")
    # A handwritten kernel is only embedded, so any text stands in for it.
    string(REGEX MATCHALL "[a-z_0-9]+\\.cl" kernels "${example}")
    foreach(kernel IN LISTS kernels)
      file(WRITE "${FOLDER}/${kernel}" "\n")
    endforeach()
    execute_process(COMMAND "${KSPECC}" --check "${FOLDER}/example.kspec"
                    RESULT_VARIABLE status ERROR_VARIABLE said)
    if(NOT status STREQUAL "0" OR NOT said STREQUAL "")
      message(SEND_ERROR "an example in ${document} does not compile:\n${said}")
    endif()
    math(EXPR checked "${checked} + 1")
  endwhile()
endforeach()
if(checked EQUAL 0)
  message(FATAL_ERROR "no examples were found under ${ROOT}")
endif()
