# kernspec_add_library(<name> [STATIC | SHARED | OBJECT] SPECS <file> [AS <module>]...
#                      [DEFINES <NAME=VALUE>...])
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

# The options that undo a project's fast math, contraction and x87 arithmetic.
function(_kernspec_exact_math result)
  set(options "")
  if(MSVC)
    set(options /fp:precise)
  elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang|IntelLLVM")
    set(options -fno-fast-math -ffp-contract=off)
    include(CheckCCompilerFlag)
    set(CMAKE_REQUIRED_QUIET ON)
    check_c_compiler_flag("-msse2 -mfpmath=sse" KERNSPEC_HAS_SSE2)
    if(KERNSPEC_HAS_SSE2)
      list(APPEND options -msse2 -mfpmath=sse)
    endif()
    if(CMAKE_C_FLAGS MATCHES -fsingle-precision-constant) # tools built on Clang reject the option
      list(APPEND options -fno-single-precision-constant)
    endif()
  endif()
  set(${result} "$<$<COMPILE_LANGUAGE:C>:${options}>" PARENT_SCOPE)
endfunction()

# A header such as features.h would hide the system's, so its folder is searched only for "...".
function(_kernspec_publish_headers name folder)
  set(hides OFF)
  foreach(stem IN LISTS ARGN)
    foreach(system IN LISTS CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
      if(EXISTS "${system}/${stem}.h" OR stem STREQUAL kernspec)
        set(hides ON)
      endif()
    endforeach()
  endforeach()
  if(hides AND NOT MSVC)
    set(knows_iquote "$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>")
    target_compile_options(${name} PUBLIC "$<BUILD_INTERFACE:$<${knows_iquote}:-iquote${folder}>>")
    set(folder "$<$<NOT:${knows_iquote}>:${folder}>")
  endif()
  target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${folder}>")
endfunction()

function(_kernspec_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 given "STATIC;SHARED;OBJECT" "" "SPECS;DEFINES")
  if(given_UNPARSED_ARGUMENTS OR NOT given_SPECS OR given_SPECS MATCHES "^AS;|(^|;)AS$")
    message(FATAL_ERROR "usage: kernspec_add_library(<name> SPECS <file> [AS <module>]... [DEFINES <NAME=VALUE>...])")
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
  string(REGEX REPLACE ";AS;[^;]*" "" specs "${given_SPECS}")
  list(LENGTH specs count)
  if(count GREATER 1)
    list(APPEND options --shared-defines)
  endif()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}_kernspec")
  set(sources "")
  set(stems "")
  while(NOT given_SPECS STREQUAL "")
    list(POP_FRONT given_SPECS spec)
    cmake_path(ABSOLUTE_PATH spec NORMALIZE)
    cmake_path(GET spec STEM LAST_ONLY stem)
    cmake_path(GET spec FILENAME file)
    set(renaming "")
    if(given_SPECS MATCHES "^AS;")
      list(POP_FRONT given_SPECS keyword stem)
      set(renaming --module "${stem}")
    endif()
    set(base "${folder}/${stem}")
    if(stem IN_LIST stems)
      message(FATAL_ERROR "kernspec_add_library(${name}): two specs would both generate ${stem}.h. "
                          "Rename one, as in: ${file} AS other_name")
    endif()
    add_custom_command(
      OUTPUT "${base}.c" "${base}.h" "${base}.cl" "${base}.clh"
      COMMAND Kernspec::kspecc -o "${folder}" ${options} ${renaming} --depfile "${base}.d" "${spec}"
      DEPENDS "${spec}" "$<TARGET_FILE:Kernspec::kspecc>"
      DEPFILE "${base}.d"
      COMMENT "Generating launchers from ${file}"
      VERBATIM)
    list(APPEND sources "${base}.c" "${base}.h")
    list(APPEND stems "${stem}")
  endwhile()

  add_library(${name} ${kind} ${sources})
  _kernspec_publish_headers(${name} "${folder}" ${stems})
  _kernspec_exact_math(exact)
  # Each file has static names that the next one has too.
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS "${exact}")
  target_link_libraries(${name} PUBLIC Kernspec::runtime)
  target_compile_features(${name} PRIVATE c_std_99)
  set_target_properties(${name} PROPERTIES KERNSPEC_FOLDER "${folder}" WINDOWS_EXPORT_ALL_SYMBOLS ON)
endfunction()

cmake_policy(POP)
