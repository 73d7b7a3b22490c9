set(run "${CMAKE_COMMAND}" "-DKSPECC=$<TARGET_FILE:Kernspec::kspecc>")
set(expect -P "${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake")

file(GLOB cases CONFIGURE_DEPENDS cases/*.kspec)
set(refresh "")
foreach(spec IN LISTS cases)
  cmake_path(GET spec STEM name)
  add_test(NAME errors.${name} COMMAND ${run} "-DSPEC=${spec}" ${expect})
  list(APPEND refresh COMMAND ${run} "-DSPEC=${spec}" -DREFRESH=ON ${expect})
endforeach()
add_custom_target(refresh-messages ${refresh}
  COMMENT "Rewriting tests/errors/cases/*.expected; read the difference" VERBATIM)

foreach(script command_line files)
  add_test(NAME errors.${script}
    COMMAND ${run} "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/${script}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/${script}.cmake")
endforeach()
add_test(NAME errors.documents
  COMMAND ${run} "-DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/documents" "-DROOT=${PROJECT_SOURCE_DIR}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/documents.cmake")

kernspec_add_library(accepted_ops SPECS accepted/examples.kspec accepted/forms.kspec)
add_executable(test_accepted test_accepted.c)
target_link_libraries(test_accepted PRIVATE testing accepted_ops)
add_test(NAME errors.accepted COMMAND test_accepted)
