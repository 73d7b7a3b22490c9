# kernspec_add_library(<name> [STATIC | SHARED | OBJECT] SPECS <file>... [DEFINES <NAME=VALUE>...])
#
# A library of the specs' launchers. Linking it brings their headers and Kernspec::runtime.
# The target's KERNSPEC_FOLDER property says where the generated files are.
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# Launchers are C, even in a project that is otherwise all C++. A function could not enable a
# language for its caller.
macro(kernspec_add_library)
  if(NOT CMAKE_C_COMPILER_LOADED)
    enable_language(C)
  endif()
  _kernspec_add_library(${ARGV})
endmacro()

function(_kernspec_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "STATIC;SHARED;OBJECT" "" "SPECS;DEFINES")
  if(given_UNPARSED_ARGUMENTS OR NOT given_SPECS)
    message(FATAL_ERROR "usage: kernspec_add_library(<name> SPECS <file>... [DEFINES <NAME=VALUE>...])")
  endif()
  set(kind "")
  foreach(choice STATIC SHARED OBJECT)
    if(given_${choice})
      set(kind ${choice})
    endif()
  endforeach()

  set(options "")
  foreach(definition IN LISTS given_DEFINES)
    list(APPEND options -D "${definition}")
  endforeach()
  list(LENGTH given_SPECS count)
  if(count GREATER 1)
    list(APPEND options --shared-defines)
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}_kernspec")
  set(sources "")
  foreach(spec IN LISTS given_SPECS)
    cmake_path(ABSOLUTE_PATH spec NORMALIZE)
    cmake_path(GET spec STEM LAST_ONLY stem)
    set(base "${folder}/${stem}")
    if("${base}.c" IN_LIST sources)
      message(FATAL_ERROR "kernspec_add_library(${name}): two specs would both generate ${stem}.h")
    endif()
    add_custom_command(
      OUTPUT "${base}.c" "${base}.h" "${base}.cl"
      COMMAND Kernspec::kspecc -o "${folder}" ${options} --depfile "${base}.d" "${spec}"
      DEPENDS "${spec}" "$<TARGET_FILE:Kernspec::kspecc>"
      DEPFILE "${base}.d"
      COMMENT "Generating launchers from ${stem}.kspec"
      VERBATIM)
    list(APPEND sources "${base}.c" "${base}.h")
  endforeach()

  add_library(${name} ${kind} ${sources})
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${folder}>")
  target_link_libraries(${name} PUBLIC Kernspec::runtime)
  target_compile_features(${name} PRIVATE c_std_99)
  set_target_properties(${name} PROPERTIES KERNSPEC_FOLDER "${folder}" WINDOWS_EXPORT_ALL_SYMBOLS ON)
endfunction()

cmake_policy(POP)
