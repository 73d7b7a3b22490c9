find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(testing STATIC support/testing.c)
target_include_directories(testing PUBLIC support)
target_link_libraries(testing PUBLIC PkgConfig::cmocka Kernspec::runtime)

# Goes before a command that builds many large GPU kernels. PoCL builds them several times faster when
# it does not optimize them, but they then need more stack.
set(unoptimized sh -c "ulimit -s 262144 && exec env \"$@\"" sh
    POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable POCL_WORK_GROUP_METHOD=loops)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

get_target_property(folder stock KERNSPEC_FOLDER)
add_test(NAME generated
  COMMAND "${CMAKE_COMMAND}" "-DFRESH=${folder}" "-DKEPT=${PROJECT_SOURCE_DIR}/generated"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/generated.cmake")
