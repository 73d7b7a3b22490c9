find_package(BISON 3.6 REQUIRED)
find_program(RE2C_EXECUTABLE re2c REQUIRED)

set(made "${CMAKE_CURRENT_BINARY_DIR}")
bison_target(parser syntax/parser.y "${made}/parser.c" DEFINES_FILE "${made}/parser.h"
             COMPILE_FLAGS -Wall)
add_custom_command(OUTPUT lexer.c
  COMMAND "${RE2C_EXECUTABLE}" -W --no-debug-info -o lexer.c "${CMAKE_CURRENT_SOURCE_DIR}/syntax/lexer.re"
  DEPENDS syntax/lexer.re VERBATIM)
file(GLOB skeletons CONFIGURE_DEPENDS skeletons/*/*)
add_custom_command(OUTPUT skeletons.h
  COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/skeletons" -DOUTPUT=skeletons.h
          -P "${CMAKE_CURRENT_SOURCE_DIR}/cmake/EmbedSkeletons.cmake"
  DEPENDS ${skeletons} cmake/EmbedSkeletons.cmake VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS support/*.c syntax/*.c ir/*.c check/*.c plan/*.c emit/*.c)
add_library(kernspec_compiler STATIC ${sources} ${BISON_parser_OUTPUTS} lexer.c skeletons.h)
# Of the runtime's headers it reads only kernspec/format.h, which needs no OpenCL.
target_include_directories(kernspec_compiler PUBLIC . ../runtime/include PRIVATE "${made}")
target_link_libraries(kernspec_compiler PUBLIC "$<$<NOT:$<PLATFORM_ID:Windows>>:m>")

add_executable(kspecc kspecc/main.c kspecc/output.c)
add_executable(Kernspec::kspecc ALIAS kspecc)
target_compile_definitions(kspecc PRIVATE KSPEC_VERSION="${PROJECT_VERSION}")
target_link_libraries(kspecc PRIVATE kernspec_compiler)
