# Each script works in a temporary folder, on a copy of the sources and of project/.
if(NOT UNIX OR KERNSPEC_SANITIZE)
  return() # the scripts make plain builds of their own, so a sanitizer would learn nothing
endif()

# Compiled here too, for the project's own warnings and linters.
kernspec_add_library(consumer_ops SPECS project/scale.kspec exact/exact.kspec
  namesakes/audio/filter.kspec AS audio_filter namesakes/video/filter.kspec AS video_filter
  namesakes/features.kspec namesakes/features.kspec AS kernspec)
add_library(consumer_main OBJECT project/main.c exact/main.c namesakes/pair.c namesakes/renamed.c)
target_link_libraries(consumer_main PRIVATE consumer_ops)

set(scripts cross fetched flags headers names stale)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(APPEND scripts installed)
endif()
cmake_path(GET CMAKE_COMMAND PARENT_PATH cmake_folder)
foreach(script IN LISTS scripts)
  add_test(NAME consumer_${script}
           COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh" "${PROJECT_SOURCE_DIR}"
                   "$<TARGET_FILE:Kernspec::kspecc>")
  set_tests_properties(consumer_${script} PROPERTIES LABELS consumer TIMEOUT 900
    ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE_TOOLS=${cmake_folder}")
endforeach()
