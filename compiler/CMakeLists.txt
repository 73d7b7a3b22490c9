find_package(BISON 3.6 REQUIRED)
find_program(RE2C_EXECUTABLE re2c REQUIRED)

set(CMAKE_C_VISIBILITY_PRESET hidden)
set(made "${CMAKE_CURRENT_BINARY_DIR}")
bison_target(parser syntax/parser.y "${made}/parser.c" DEFINES_FILE "${made}/parser.h"
             COMPILE_FLAGS -Wall)
add_custom_command(OUTPUT lexer.c
  COMMAND "${RE2C_EXECUTABLE}" -W --no-debug-info -o lexer.c "${CMAKE_CURRENT_SOURCE_DIR}/syntax/lexer.re"
  DEPENDS syntax/lexer.re VERBATIM)

function(embed_files name type folder pattern)
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/cmake/EmbedFiles.cmake")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/${pattern}")
  add_custom_command(OUTPUT ${name}.h
    COMMAND "${CMAKE_COMMAND}" -DNAME=${name} -DTYPE=${type} "-DFOLDER=${folder}"
            "-DPATTERN=${pattern}" -P "${script}"
    DEPENDS ${files} "${script}" VERBATIM)
endfunction()
embed_files(skeletons Skeleton "${CMAKE_CURRENT_SOURCE_DIR}/skeletons" *)
embed_files(stock_specs StockSpec "${CMAKE_CURRENT_SOURCE_DIR}/../specs" *.kspec)

file(GLOB sources CONFIGURE_DEPENDS support/*.c syntax/*.c ir/*.c check/*.c analyse/*.c transform/*.c
     lower/*.c schedule/*.c launch/*.c explain/*.c emit/*.c compile/*.c)
add_library(kernspec_compiler STATIC ${sources} ${BISON_parser_OUTPUTS} lexer.c skeletons.h
            stock_specs.h)
# Of the runtime's headers it reads only kernspec/format.h, which needs no OpenCL.
target_include_directories(kernspec_compiler PUBLIC . ../runtime/include PRIVATE "${made}")
target_link_libraries(kernspec_compiler PUBLIC "$<$<NOT:$<PLATFORM_ID:Windows>>:m>")

add_executable(kspecc kspecc/main.c kspecc/output.c)
add_executable(Kernspec::kspecc ALIAS kspecc)
target_compile_definitions(kspecc PRIVATE KSPEC_VERSION="${PROJECT_VERSION}")
target_link_libraries(kspecc PRIVATE kernspec_compiler)

add_subdirectory(workbench)
