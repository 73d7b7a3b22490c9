cmake_minimum_required(VERSION 3.21)
project(Exact LANGUAGES C)
add_subdirectory("${KERNSPEC_SOURCES}" kernspec)

kernspec_add_library(ops SPECS exact.kspec)
add_executable(exact main.c)
target_compile_options(exact PRIVATE -O0 -fno-fast-math)
target_link_libraries(exact PRIVATE ops)
