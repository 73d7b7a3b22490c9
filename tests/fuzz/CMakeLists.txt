if(NOT TARGET kernspec_compiler OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

add_library(fuzz_input STATIC input.c variants.c
  "${PROJECT_SOURCE_DIR}/compiler/workbench/descriptor.c")
target_compile_definitions(fuzz_input PRIVATE
  "INCLUDED_FOLDER=\"${PROJECT_SOURCE_DIR}/tests/errors/accepted\"")
target_link_libraries(fuzz_input PUBLIC kernspec_compiler runtime_internals)
target_link_options(fuzz_input PUBLIC -Wl,--wrap=source_read)

add_executable(fuzz_emit emit.c "${PROJECT_SOURCE_DIR}/compiler/kspecc/output.c")
target_link_libraries(fuzz_emit PRIVATE fuzz_input)
find_program(CLANG clang)
if(CLANG)
  add_test(NAME fuzz.regressions
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/accepted.sh" "${CMAKE_CURRENT_SOURCE_DIR}/regressions"
            $<TARGET_FILE:fuzz_emit>)
endif()

# fuzz.sh configures a build like this.
add_library(fuzz_target OBJECT target.c mutate.c)
target_link_libraries(fuzz_target PUBLIC fuzz_input)
if(KERNSPEC_SANITIZE MATCHES fuzzer-no-link)
  add_executable(fuzz_compiler)
  target_link_libraries(fuzz_compiler PRIVATE fuzz_target -fsanitize=fuzzer)
endif()
