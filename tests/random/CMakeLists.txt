file(GLOB model CONFIGURE_DEPENDS model/*.c generate/*.c)
add_library(random_specs STATIC ${model})
target_include_directories(random_specs PUBLIC .)
target_link_libraries(random_specs PUBLIC m)

file(GLOB sources CONFIGURE_DEPENDS run/*.c)
add_executable(test_random main.c ${sources})
target_link_libraries(test_random PRIVATE random_specs Kernspec::runtime ${CMAKE_DL_LIBS})
target_compile_definitions(test_random PRIVATE
  KSPECC="$<TARGET_FILE:Kernspec::kspecc>" C_COMPILER="${CMAKE_C_COMPILER}"
  RUNTIME_HEADERS="${PROJECT_SOURCE_DIR}/runtime/include")
# The generated code that it loads calls the runtime.
set_target_properties(test_random PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(test_random Kernspec::kspecc)
