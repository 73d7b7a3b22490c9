find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

add_library(picture STATIC picture.c)
target_include_directories(picture PUBLIC .)
target_link_libraries(picture PRIVATE PkgConfig::stb)
