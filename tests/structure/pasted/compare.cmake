# cmake -DKSPECC=<program> -P compare.cmake
#
# Ops that are made of calls compile to the same kernels as their passes pasted.
cmake_minimum_required(VERSION 3.21)

foreach(form called pasted)
  execute_process(COMMAND "${KSPECC}" --verify --dump=structure "${CMAKE_CURRENT_LIST_DIR}/${form}.kspec"
                  OUTPUT_VARIABLE ${form} COMMAND_ERROR_IS_FATAL ANY)
endforeach()
if(NOT called STREQUAL pasted OR NOT called MATCHES "ring of bend")
  message(FATAL_ERROR "--- called\n${called}--- pasted\n${pasted}")
endif()
