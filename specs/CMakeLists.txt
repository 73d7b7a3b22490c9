file(GLOB stock_specs CONFIGURE_DEPENDS *.kspec)
kernspec_add_library(stock SPECS ${stock_specs})

get_target_property(folder stock KERNSPEC_FOLDER)
add_custom_target(refresh-generated
  COMMAND "${CMAKE_COMMAND}" "-DFRESH=${folder}" "-DKEPT=${PROJECT_SOURCE_DIR}/generated" -DREFRESH=ON
          -P "${PROJECT_SOURCE_DIR}/tests/generated.cmake"
  COMMENT "Copying kspecc's output for specs/ into generated/" VERBATIM)
add_dependencies(refresh-generated stock)

add_subdirectory(demo)
