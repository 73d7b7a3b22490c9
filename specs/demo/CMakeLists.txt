find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(picture STATIC picture.c)
target_include_directories(picture PUBLIC .)
target_link_libraries(picture PRIVATE PkgConfig::stb)

add_library(demo STATIC demo.c)
target_link_libraries(demo PUBLIC stock picture)

# A demo, and a quick test that runs it with the given arguments.
function(add_demo name)
  add_executable(demo_${name} ${name}.c)
  target_link_libraries(demo_${name} PRIVATE demo)
  add_test(NAME demo_${name} COMMAND demo_${name} ${ARGN})
  set_tests_properties(demo_${name} PROPERTIES LABELS demo)
endfunction()

set(photo "${CMAKE_CURRENT_SOURCE_DIR}/photos/coffee.png")
add_demo(histogram "${photo}")
add_demo(zoom "${photo}" zoom.png 1.5)
add_demo(life 60)
add_demo(chunks 52.5)
