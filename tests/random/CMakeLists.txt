file(GLOB model CONFIGURE_DEPENDS model/*.c generate/*.c run/program.c)
add_library(random_specs STATIC ${model})
target_include_directories(random_specs PUBLIC .)
target_link_libraries(random_specs PUBLIC m)

add_executable(test_random main.c run/check.c run/inputs.c run/launch.c run/shrink.c run/workers.c)
target_link_libraries(test_random PRIVATE random_specs Kernspec::runtime ${CMAKE_DL_LIBS})
target_compile_definitions(test_random PRIVATE
  KSPECC="$<TARGET_FILE:Kernspec::kspecc>" C_COMPILER="${CMAKE_C_COMPILER}"
  RUNTIME_HEADERS="${PROJECT_SOURCE_DIR}/runtime/include")
_kernspec_export_runtime(test_random)
add_dependencies(test_random Kernspec::kspecc)

add_executable(test_random_prover prover.c)
target_link_libraries(test_random_prover PRIVATE random_specs)

add_executable(test_random_owners owners.c)
target_link_libraries(test_random_owners PRIVATE random_specs)

add_test(NAME random.owners COMMAND test_random_owners $<TARGET_FILE:Kernspec::kspecc> 0 400)
add_test(NAME random.prover COMMAND test_random_prover $<TARGET_FILE:Kernspec::kspecc> 0 200)
add_test(NAME random.prover.more COMMAND test_random_prover $<TARGET_FILE:Kernspec::kspecc> 200 1200)
add_test(NAME random.reference COMMAND test_random --seeds 20..40 --only reference --points 2000)
add_test(NAME random.reference.more COMMAND test_random --seeds 40..140 --only reference --points 2000)
# This spec has no size or parameter yet when its first expression asks for one.
add_test(NAME random.reference.bare COMMAND test_random --seeds 31697 --only reference --points 2000)
# These seeds have each theme.
add_test(NAME random.kernels COMMAND ${unoptimized} $<TARGET_FILE:test_random> --seeds 17..31)
foreach(theme orders ragged loops)
  add_test(NAME random.${theme}
           COMMAND ${unoptimized} $<TARGET_FILE:test_random> --seeds 0..120 --theme ${theme} --once)
  set_tests_properties(random.${theme} PROPERTIES LABELS "long;slow")
endforeach()
add_test(NAME random.plants COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/plant.sh" --check)
set_tests_properties(random.owners random.prover random.prover.more PROPERTIES RESOURCE_LOCK random.kspec)
set_tests_properties(random.prover.more random.reference.more random.kernels PROPERTIES LABELS slow)
