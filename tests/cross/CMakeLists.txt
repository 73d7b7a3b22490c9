# The builds for other systems are a project of their own, and run this test too.
kernspec_add_library(library_ops SPECS specs/library.kspec)
add_executable(test_library test_library.c)
target_link_libraries(test_library PRIVATE testing library_ops)
add_test(NAME math_library COMMAND test_library)

# `./run cross` builds this tool.
file(GLOB specs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/specs/*.kspec")
set(modules "")
foreach(spec IN LISTS specs)
  cmake_path(GET spec STEM module)
  string(APPEND modules "MODULE(${module})\n")
endforeach()
file(CONFIGURE OUTPUT modules.h CONTENT "${modules}")

add_executable(gpu_variants EXCLUDE_FROM_ALL gpu_variants.c)
target_include_directories(gpu_variants PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(gpu_variants PRIVATE runtime_internals stock)
