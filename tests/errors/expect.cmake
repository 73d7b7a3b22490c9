# cmake -DKSPECC=<program> -DSPEC=<x.kspec> [-DREFRESH=ON] -P expect.cmake
#
# Compares what `kspecc --check` says with x.expected, or with REFRESH rewrites that file.
# A spec may open with "// Options: ..." to pass more arguments.
cmake_minimum_required(VERSION 3.21)

cmake_path(ABSOLUTE_PATH SPEC)
cmake_path(GET SPEC PARENT_PATH folder)
cmake_path(GET SPEC FILENAME name)
cmake_path(REPLACE_EXTENSION SPEC .expected OUTPUT_VARIABLE expected_file)
file(STRINGS "${SPEC}" options REGEX "^// Options: ")
string(REPLACE "// Options: " "" options "${options}")
separate_arguments(options UNIX_COMMAND "${options}")

execute_process(COMMAND "${KSPECC}" --check ${options} "${name}" WORKING_DIRECTORY "${folder}"
                RESULT_VARIABLE status ERROR_VARIABLE said)
if(REFRESH)
  file(WRITE "${expected_file}" "${said}")
endif()
file(READ "${expected_file}" expected)
if(NOT said STREQUAL expected OR said STREQUAL "")
  message(NOTICE "--- expected\n${expected}--- got\n${said}")
  message(FATAL_ERROR "${name}: if the new messages are right, build the target refresh-messages")
endif()

set(expected_status 0)
if(expected MATCHES ": error: ")
  set(expected_status 1)
endif()
if(NOT status STREQUAL expected_status)
  message(FATAL_ERROR "${name}: exit status ${status}, expected ${expected_status}")
endif()
