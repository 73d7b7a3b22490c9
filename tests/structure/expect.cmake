# cmake -DKSPECC=<program> -DSPEC=<x.kspec> [-DREFRESH=ON] -P expect.cmake
#
# Compares what `kspecc --dump=structure` prints with x.structure, or with REFRESH rewrites that
# file. A file that is named after another stage, such as x.transform, holds that stage's dump.
cmake_minimum_required(VERSION 3.21)

cmake_path(ABSOLUTE_PATH SPEC)
cmake_path(REMOVE_EXTENSION SPEC LAST_ONLY OUTPUT_VARIABLE stem)
foreach(stage check transform analyse schedule structure launch)
  if(NOT stage STREQUAL structure AND NOT EXISTS "${stem}.${stage}")
    continue()
  endif()
  execute_process(COMMAND "${KSPECC}" --verify --dump=${stage} "${SPEC}"
                  OUTPUT_VARIABLE printed COMMAND_ERROR_IS_FATAL ANY)
  if(REFRESH)
    file(WRITE "${stem}.${stage}" "${printed}")
  endif()
  file(READ "${stem}.${stage}" expected)
  if(NOT printed STREQUAL expected OR printed STREQUAL "")
    message(NOTICE "--- expected\n${expected}--- got\n${printed}")
    message(SEND_ERROR "${stem}.${stage}: if the new dump is right, build the target refresh-structure")
  endif()
endforeach()
