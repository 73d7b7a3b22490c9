set(run "${CMAKE_COMMAND}" "-DKSPECC=$<TARGET_FILE:Kernspec::kspecc>")
set(expect -P "${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake")

# Ops that are also run may have their dumps beside them in the same way.
file(GLOB specs CONFIGURE_DEPENDS *.kspec ../ops/specs/*.structure ../ops/specs/*.transform)
list(TRANSFORM specs REPLACE "[.][a-z]+$" .kspec)
list(REMOVE_DUPLICATES specs)
set(refresh "")
foreach(spec IN LISTS specs)
  cmake_path(GET spec STEM name)
  if(spec MATCHES "/ops/specs/[^/]*$")
    set(name ops.${name})
  endif()
  add_test(NAME structure.${name} COMMAND ${run} "-DSPEC=${spec}" ${expect})
  list(APPEND refresh COMMAND ${run} "-DSPEC=${spec}" -DREFRESH=ON ${expect})
endforeach()
add_custom_target(refresh-structure ${refresh}
  COMMENT "Rewriting the dumps in tests/structure; read the difference" VERBATIM)

add_test(NAME structure.verified
  COMMAND ${run} "-DROOT=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/verified.cmake")
add_test(NAME structure.pasted COMMAND ${run} -P "${CMAKE_CURRENT_SOURCE_DIR}/pasted/compare.cmake")
add_test(NAME structure.folders
  COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/folders.cmake")
if(UNIX)
  add_test(NAME structure.quoted
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/quoted.sh" "${PROJECT_SOURCE_DIR}/docs/architecture.md"
            $<TARGET_FILE:Kernspec::kspecc> edges.kspec)
  add_test(NAME structure.labels
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/labels.sh" $<TARGET_FILE:Kernspec::kspecc> "${PROJECT_SOURCE_DIR}/compiler/skeletons")
  set(pages README.md docs/language.md docs/numbers.md docs/composing.md docs/layout.md docs/reducers.md)
  add_test(NAME structure.examples WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/examples.sh" $<TARGET_FILE:Kernspec::kspecc> ${pages})
endif()
