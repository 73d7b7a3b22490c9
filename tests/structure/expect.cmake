# cmake -DKSPECC=<program> -DSPEC=<x.kspec> [-DREFRESH=ON] -P expect.cmake
#
# Compares what `kspecc --dump=STAGE` prints with each file x.STAGE, or with REFRESH rewrites those
# files. A spec that has none yet needs x.structure.
cmake_minimum_required(VERSION 3.21)

cmake_path(ABSOLUTE_PATH SPEC)
cmake_path(REMOVE_EXTENSION SPEC LAST_ONLY OUTPUT_VARIABLE stem)
set(stages "")
foreach(stage check transform analyse schedule structure launch)
  if(EXISTS "${stem}.${stage}")
    list(APPEND stages ${stage})
  endif()
endforeach()
if(NOT stages)
  set(stages structure)
endif()

foreach(stage IN LISTS stages)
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
