# cmake -DKSPECC=<program> -DROOT=<project> -P verified.cmake
#
# Each rewrite leaves a sound tree, and each stage can be dumped, for every stock, test and
# benchmark spec.
cmake_minimum_required(VERSION 3.21)

file(GLOB specs "${ROOT}/specs/*.kspec" "${ROOT}/tests/*/*.kspec" "${ROOT}/tests/*/specs/*.kspec"
                "${ROOT}/tests/errors/accepted/*.kspec")
if(NOT specs)
  message(FATAL_ERROR "no specs were found under ${ROOT}")
endif()
foreach(spec IN LISTS specs)
  foreach(stage check transform analyse schedule launch)
    execute_process(COMMAND "${KSPECC}" --verify --dump=${stage} "${spec}"
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_VARIABLE said)
    if(NOT status STREQUAL "0")
      message(SEND_ERROR "--dump=${stage} ${spec}: ${status}\n${said}")
    endif()
  endforeach()
endforeach()
