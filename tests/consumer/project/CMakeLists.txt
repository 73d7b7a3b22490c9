# A user's project. It takes Kernspec from a folder, from a git URL, or else from an installation.
cmake_minimum_required(VERSION 3.21)
project(Consumer LANGUAGES CXX)

if(KERNSPEC_SOURCES)
  add_subdirectory("${KERNSPEC_SOURCES}" kernspec)
elseif(KERNSPEC_URL)
  include(FetchContent)
  FetchContent_Declare(Kernspec GIT_REPOSITORY "${KERNSPEC_URL}" GIT_TAG release)
  FetchContent_MakeAvailable(Kernspec)
else()
  find_package(Kernspec 0.1 REQUIRED)
endif()

kernspec_add_library(ops SPECS scale.kspec DEFINES FACTOR=3)

add_executable(from_c main.c)
add_executable(from_cpp main.cpp)
target_link_libraries(from_c PRIVATE ops)
target_link_libraries(from_cpp PRIVATE ops)
