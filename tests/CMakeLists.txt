find_package(PkgConfig REQUIRED)
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

add_library(testing STATIC support/testing.c)
target_include_directories(testing PUBLIC support)
target_link_libraries(testing PUBLIC PkgConfig::cmocka Kernspec::runtime)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()

get_target_property(folder stock KERNSPEC_FOLDER)
add_test(NAME generated
  COMMAND "${CMAKE_COMMAND}" "-DFRESH=${folder}" "-DKEPT=${PROJECT_SOURCE_DIR}/generated"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/generated.cmake")
