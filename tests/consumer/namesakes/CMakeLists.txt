# Programs that use two modules of one name.
cmake_minimum_required(VERSION 3.21)
project(Namesakes LANGUAGES C CXX)
add_subdirectory("${KERNSPEC_SOURCES}" kernspec)

# A program whose two halves each call the `filter` of their own library.
function(add_pair program first second)
  add_executable(${program} pair.c)
  target_link_libraries(${program} PRIVATE Kernspec::runtime)
  foreach(half first second)
    add_library(${program}_${half} STATIC half.cpp)
    target_compile_definitions(${program}_${half} PRIVATE HALF=${half})
    target_link_libraries(${program}_${half} PRIVATE ${${half}})
    target_link_libraries(${program} PRIVATE ${program}_${half})
  endforeach()
endfunction()

foreach(kind STATIC SHARED)
  kernspec_add_library(audio_${kind} ${kind} SPECS audio/filter.kspec)
  kernspec_add_library(louder_${kind} ${kind} SPECS audio/filter.kspec DEFINES GAIN=3)
  kernspec_add_library(video_${kind} ${kind} SPECS video/filter.kspec)
  add_pair(two_specs_${kind} audio_${kind} video_${kind})
  add_pair(two_values_${kind} audio_${kind} louder_${kind})
endforeach()
kernspec_add_library(again STATIC SPECS audio/filter.kspec)
add_pair(one_module_STATIC audio_STATIC again)

kernspec_add_library(all_ops SHARED SPECS audio/filter.kspec AS audio_filter features.kspec
                     video/filter.kspec AS video_filter features.kspec AS math features.kspec AS kernspec)
add_executable(renamed renamed.c)
target_link_libraries(renamed PRIVATE all_ops)
