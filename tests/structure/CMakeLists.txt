set(run "${CMAKE_COMMAND}" "-DKSPECC=$<TARGET_FILE:Kernspec::kspecc>")
set(expect -P "${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake")

file(GLOB specs CONFIGURE_DEPENDS *.kspec)
set(refresh "")
foreach(spec IN LISTS specs)
  cmake_path(GET spec STEM name)
  add_test(NAME structure.${name} COMMAND ${run} "-DSPEC=${spec}" ${expect})
  list(APPEND refresh COMMAND ${run} "-DSPEC=${spec}" -DREFRESH=ON ${expect})
endforeach()
add_custom_target(refresh-structure ${refresh}
  COMMENT "Rewriting the dumps in tests/structure; read the difference" VERBATIM)
