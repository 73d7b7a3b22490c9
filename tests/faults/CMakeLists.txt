# These put their own functions in the place of others, with a GNU linker's --wrap.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

# Wraps every function that the sources name in a macro that starts a line.
function(interpose target)
  foreach(source IN LISTS ARGN)
    file(STRINGS ${source} lines REGEX "^[A-Z]+\\([a-z]")
    list(TRANSFORM lines REPLACE "^[A-Z]+\\(([A-Za-z_]+).*" "-Wl,--wrap=\\1")
    target_link_options(${target} PUBLIC ${lines})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

if(TARGET kernspec_compiler)
  get_target_property(sources kspecc SOURCES)
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/compiler/")
  add_executable(failing_kspecc files.c ${sources})
  target_compile_definitions(failing_kspecc PRIVATE $<TARGET_PROPERTY:kspecc,COMPILE_DEFINITIONS>)
  target_link_libraries(failing_kspecc PRIVATE kernspec_compiler)
  interpose(failing_kspecc files.c)
  add_test(NAME faults.outputs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/outputs.sh" $<TARGET_FILE:failing_kspecc>)
  # Under sanitizers the compiler makes thousands of allocations, where it otherwise makes a few.
  set_tests_properties(faults.outputs PROPERTIES LABELS slow)
endif()

if(BUILD_SHARED_LIBS)
  return()
endif()

set(arrays "")
set(reads "")
foreach(number RANGE 1 40)
  string(APPEND arrays ", in a${number}: u32[h, w] border wrap")
  string(APPEND reads "total <- a${number}[x, y * y]; ")
endforeach()
file(CONFIGURE OUTPUT crowded.kspec
     CONTENT "op add(out total: sum u32${arrays}) { each y < h, x < w { ${reads}} }\n")
kernspec_add_library(fault_ops SPECS fragile.kspec "${CMAKE_CURRENT_BINARY_DIR}/crowded.kspec")

add_library(driver OBJECT calls.c device.c)
target_link_libraries(driver PUBLIC testing fault_ops)
interpose(driver calls.c device.c)
foreach(name injected least)
  add_executable(test_faults_${name} ${name}.c)
  target_link_libraries(test_faults_${name} PRIVATE driver)
endforeach()

add_test(NAME faults.injected.cpu COMMAND test_faults_injected)
add_test(NAME faults.injected.gpu COMMAND test_faults_injected several_passes)
add_test(NAME faults.least COMMAND test_faults_least)
set_tests_properties(faults.injected.cpu PROPERTIES ENVIRONMENT KSPEC_STYLE=cpu)
set_tests_properties(faults.injected.gpu faults.least PROPERTIES ENVIRONMENT KSPEC_STYLE=gpu LABELS slow)
