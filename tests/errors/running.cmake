# For scripts that run KSPECC in the scratch folder FOLDER.
file(REMOVE_RECURSE "${FOLDER}")
file(MAKE_DIRECTORY "${FOLDER}")

# Runs kspecc with the remaining arguments; `pattern` must match what it prints.
function(expect status pattern)
  execute_process(COMMAND "${KSPECC}" ${ARGN} WORKING_DIRECTORY "${FOLDER}"
                  RESULT_VARIABLE got OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT got STREQUAL status OR NOT said MATCHES "${pattern}")
    message(SEND_ERROR "kspecc ${ARGN}: expected ${status} and '${pattern}', got ${got}:\n${said}")
  endif()
endfunction()

function(expect_files folder)
  file(GLOB found RELATIVE "${FOLDER}/${folder}" "${FOLDER}/${folder}/*")
  if(NOT found STREQUAL ARGN)
    message(SEND_ERROR "${folder} holds '${found}', not '${ARGN}'")
  endif()
endfunction()

function(expect_text path pattern)
  file(READ "${FOLDER}/${path}" text)
  if(NOT text MATCHES "${pattern}")
    message(SEND_ERROR "expected '${pattern}' in ${path}:\n${text}")
  endif()
endfunction()

function(expect_first_outputs folder)
  expect_files(${folder} x.c x.cl x.clh x.h)
  foreach(name x.c x.cl x.clh x.h)
    file(SHA256 "${FOLDER}/first/${name}" first)
    file(SHA256 "${FOLDER}/${folder}/${name}" other)
    if(NOT first STREQUAL other)
      message(SEND_ERROR "${folder}/${name} differs from first/${name}")
    endif()
  endforeach()
endfunction()
