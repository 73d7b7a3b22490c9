# With KERNSPEC_KSPECC the compiler, and with it the trials, are not built here.
if(NOT TARGET kspec_trial)
  return()
endif()

file(GLOB test_specs CONFIGURE_DEPENDS specs/*.kspec)
kernspec_add_library(test_ops SPECS ${test_specs})

file(GLOB specs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/specs/*.kspec")
list(TRANSFORM specs REPLACE "^.*/(.*)\\.kspec$" "\\1" OUTPUT_VARIABLE modules)
list(TRANSFORM test_specs REPLACE "^.*/(.*)\\.kspec$" "\\1" OUTPUT_VARIABLE test_modules)
list(REMOVE_ITEM test_modules large)
list(REMOVE_ITEM modules handwritten)
list(APPEND modules ${test_modules})
set(declarations "")
set(names "")
foreach(module IN LISTS modules)
  string(APPEND declarations "extern const kspec_op *const kspec_ops_${module}[];\n")
  string(APPEND names "kspec_ops_${module}, ")
endforeach()
file(CONFIGURE OUTPUT modules.h CONTENT "${declarations}static const kspec_op *const *const modules[] = {${names}};\n")

add_library(op_trials STATIC trials.c)
target_include_directories(op_trials PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(op_trials PUBLIC testing stock test_ops kspec_trial)
add_executable(test_compare compare.c)
target_link_libraries(test_compare PRIVATE op_trials)

find_program(OCLGRIND oclgrind)
set(simulator "${OCLGRIND}" --data-races --uniform-writes --max-errors 3)
set(simulator_errors "Kernel: |OCLGRIND FATAL|divergence")
foreach(module IN LISTS modules)
  foreach(style cpu gpu)
    # A CPU driver takes many seconds over each variant of the large GPU kernels of the test
    # specs, or of a whole program.
    set(effort "")
    if(style STREQUAL gpu AND (module IN_LIST test_modules OR module MATCHES "contours|heat|pyramid|regions|sort|sparse"))
      set(effort --brief)
    endif()
    set(prefix "")
    if(style STREQUAL gpu)
      set(prefix ${unoptimized})
    endif()
    add_test(NAME compare.${module}.${style} COMMAND ${prefix} $<TARGET_FILE:test_compare> ${effort} ${module}_)
    set_tests_properties(compare.${module}.${style} PROPERTIES ENVIRONMENT KSPEC_STYLE=${style})
    if(style STREQUAL gpu)
      set_tests_properties(compare.${module}.${style} PROPERTIES LABELS slow COST 50)
    endif()
    if(OCLGRIND)
      # Spare cells need none of NVIDIA's instructions, so their bounds can be checked here.
      set(options "")
      if(module STREQUAL sinks)
        set(options --build-options "-UNVIDIA_GENERATION -DNVIDIA_GENERATION=8")
      endif()
      # Small groups and little local memory, as on the least of devices.
      add_test(NAME oclgrind.${module}.${style}
               COMMAND ${simulator} ${options} --max-wgsize 12 --local-mem-size 16384 --compute-units 2
                       $<TARGET_FILE:test_compare> --brief ${module}_)
      set_tests_properties(oclgrind.${module}.${style} PROPERTIES
        ENVIRONMENT KSPEC_STYLE=${style} LABELS oclgrind FAIL_REGULAR_EXPRESSION "${simulator_errors}")
    endif()
  endforeach()
endforeach()

# Each file lists launches that must choose a certain variant, for the family that ends its name.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_executable(test_variants variants.c)
  target_link_libraries(test_variants PRIVATE op_trials -Wl,--wrap=kspec_run)
  file(GLOB lists CONFIGURE_DEPENDS variants/*.cpu variants/*.gpu)
  foreach(list IN LISTS lists)
    cmake_path(GET list FILENAME name)
    string(REGEX MATCH "...$" style "${name}")
    add_test(NAME variants.${name} COMMAND ${unoptimized} $<TARGET_FILE:test_variants> "${list}")
    set_tests_properties(variants.${name} PROPERTIES ENVIRONMENT KSPEC_STYLE=${style} LABELS slow)
    if(OCLGRIND)
      set_property(TEST variants.${name} APPEND PROPERTY LABELS long)
      add_test(NAME oclgrind.variants.${name}
               COMMAND ${simulator} --max-wgsize 64 $<TARGET_FILE:test_variants> "${list}")
      set_tests_properties(oclgrind.variants.${name} PROPERTIES
        ENVIRONMENT KSPEC_STYLE=${style} LABELS oclgrind FAIL_REGULAR_EXPRESSION "${simulator_errors}")
      if(name MATCHES "^(strips|sorts|sinks|chains)")
        set_property(TEST oclgrind.variants.${name} APPEND PROPERTY LABELS long)
      endif()
    endif()
  endforeach()
endif()

# `./run test` leaves these to .ci/run. It runs the stock ops' GPU family under Oclgrind.
if(OCLGRIND)
  list(TRANSFORM modules REPLACE ".+" "compare.\\0.gpu" OUTPUT_VARIABLE on_pocl)
  list(TRANSFORM test_modules REPLACE ".+" "oclgrind.\\0.gpu" OUTPUT_VARIABLE simulated)
  set_property(TEST ${on_pocl} ${simulated} oclgrind.sinks.cpu oclgrind.windows.cpu
               APPEND PROPERTY LABELS long)
endif()
set_property(TEST compare.sinks.cpu compare.windows.cpu APPEND PROPERTY LABELS long slow)

foreach(op filter_mean filter_blur resize_zoom_u8x4)
  add_test(NAME compare.${op}.large COMMAND test_compare --large ${op})
  set_tests_properties(compare.${op}.large PROPERTIES ENVIRONMENT KSPEC_STYLE=gpu LABELS slow)
endforeach()

add_executable(test_large large.c)
target_link_libraries(test_large PRIVATE testing test_ops)
add_test(NAME large COMMAND test_large)
set_tests_properties(large PROPERTIES LABELS slow)

# Mesa's Rusticl, on llvmpipe. It shows that device only when asked to, so no other test meets it.
# llvmpipe has no f64, and cuts loops short after 65,535 turns, so these keep to small grids.
find_file(RUSTICL rusticl.icd PATHS /etc/OpenCL/vendors NO_DEFAULT_PATH)
function(add_rusticl_test name style labels)
  add_test(NAME rusticl.${name}.${style} COMMAND ${ARGN})
  set_tests_properties(rusticl.${name}.${style} PROPERTIES LABELS "rusticl;slow;${labels}" ENVIRONMENT
    "RUSTICL_ENABLE=llvmpipe;KSPEC_TEST_RUSTICL=1;KSPEC_DEVICE=rusticl;KSPEC_STYLE=${style}")
endfunction()
if(RUSTICL)
  foreach(style cpu gpu)
    add_rusticl_test(ops ${style} long test_compare --brief scan_ sums_columns histogram_rgba
                     histogram_weighted statistics_argmax statistics_margins filter_sobel)
    add_rusticl_test(lanes ${style} "" test_pitfalls a_copy_*)
    add_rusticl_test(sinks ${style} long test_compare --brief sums_rows sinks_all_at_once
                     sinks_without_order matrix_softmax)
  endforeach()
  add_rusticl_test(random gpu long test_random --device rusticl --only gpu --seeds 19..26 --once
                   --points 600 --keep rusticl-failures)
  add_test(NAME rusticl.refused COMMAND test_compare --brief scan_offsets)
  set_tests_properties(rusticl.refused PROPERTIES LABELS "rusticl;slow"
    ENVIRONMENT "RUSTICL_ENABLE=llvmpipe;KSPEC_DEVICE=rusticl"
    PASS_REGULAR_EXPRESSION "llvmpipe cuts loops short")
endif()
