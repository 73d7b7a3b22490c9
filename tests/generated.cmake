# Compares kspecc's output in FRESH with the copy in KEPT; with REFRESH, updates the copy.
# The C files and the bindings are mostly tables and settings, so one of each serves as a sample.
file(GLOB fresh RELATIVE "${FRESH}" "${FRESH}/*.h" "${FRESH}/*.cl" "${FRESH}/scan.clh" "${FRESH}/life.c")
file(GLOB kept RELATIVE "${KEPT}" "${KEPT}/*")
list(APPEND fresh ${kept})
list(REMOVE_DUPLICATES fresh)
foreach(name IN LISTS fresh)
  if(REFRESH AND EXISTS "${FRESH}/${name}")
    file(COPY "${FRESH}/${name}" DESTINATION "${KEPT}")
  elseif(REFRESH)
    file(REMOVE "${KEPT}/${name}")
  else()
    execute_process(COMMAND "${CMAKE_COMMAND}" -E compare_files "${FRESH}/${name}" "${KEPT}/${name}"
                    RESULT_VARIABLE differs)
    if(differs)
      message(SEND_ERROR "generated/${name} is stale: build the target refresh-generated")
    endif()
  endif()
endforeach()
