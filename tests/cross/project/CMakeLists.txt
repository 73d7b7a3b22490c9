# Kernspec for another system, with the tests that an emulator can run. cross.sh configures it.
cmake_minimum_required(VERSION 3.21)
project(KernspecCross C)
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")

# Debian has no OpenCL for these systems. The headers suit any, and the library is made from them.
find_path(host_headers CL/cl.h PATHS /usr/include REQUIRED NO_CMAKE_FIND_ROOT_PATH)
set(OpenCL_INCLUDE_DIR "${PROJECT_BINARY_DIR}/opencl" CACHE PATH "")
set(OpenCL_LIBRARY "${PROJECT_BINARY_DIR}/opencl/libOpenCL.a" CACHE FILEPATH "")
if(NOT EXISTS "${OpenCL_LIBRARY}")
  file(COPY "${host_headers}/CL" DESTINATION "${OpenCL_INCLUDE_DIR}")
  file(STRINGS "${host_headers}/CL/cl.h" functions REGEX "^cl[A-Z][A-Za-z0-9]*\\(")
  list(TRANSFORM functions REPLACE "\\(.*" "")
  list(JOIN functions "\n" functions)
  set(there WORKING_DIRECTORY "${OpenCL_INCLUDE_DIR}" COMMAND_ERROR_IS_FATAL ANY)
  if(WIN32) # Wine's OpenCL.dll passes calls on to this machine's drivers
    file(WRITE "${OpenCL_INCLUDE_DIR}/OpenCL.def" "LIBRARY OpenCL.dll\nEXPORTS\n${functions}\n")
    execute_process(COMMAND "${CMAKE_DLLTOOL}" -d OpenCL.def -l libOpenCL.a ${there})
  else() # a loader that finds no driver
    string(REGEX REPLACE "([^\n]+)" "int \\1(void) { return -1001; }" functions "${functions}")
    file(WRITE "${OpenCL_INCLUDE_DIR}/loader.c" "${functions}\n")
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -c loader.c ${there})
    execute_process(COMMAND "${CMAKE_AR}" rcs libOpenCL.a loader.o ${there})
  endif()
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(KERNSPEC_STRICT ON CACHE BOOL "")
add_subdirectory("${root}" kernspec)
foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS)
  get_directory_property(value DIRECTORY "${root}" ${property})
  set_directory_properties(PROPERTIES ${property} "${value}")
endforeach()

# The emulator runs this build's own kspecc on these.
file(GLOB specs CONFIGURE_DEPENDS "${root}/specs/*.kspec" "${root}/tests/known/specs/*.kspec"
     ../specs/*.kspec)
kernspec_add_library(ops SPECS ${specs} "${root}/tests/runtime/specs/sample.kspec"
  "${root}/tests/bench/specs/imaging.kspec" "${root}/tests/bench/specs/science.kspec")

add_library(testing STATIC cmocka.c "${root}/tests/support/testing.c")
target_include_directories(testing PUBLIC . "${root}/tests/support")
target_link_libraries(testing PUBLIC ops)

enable_testing()
function(add_program source)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE testing)
  add_test(NAME ${name} COMMAND ${name} ${ARGN})
endfunction()

file(GLOB known CONFIGURE_DEPENDS "${root}/tests/known/test_*.c" ../test_*.c)
foreach(source IN LISTS known)
  add_program("${source}" reference)
endforeach()
if(WIN32)
  enable_language(CXX)
  foreach(source fill.c owners.cpp pitches.c transfers.c)
    add_program("${root}/tests/runtime/${source}")
  endforeach()
  target_compile_features(owners PRIVATE cxx_std_20)
endif()
