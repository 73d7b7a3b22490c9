find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS source/*.c)
add_library(kernspec ${sources})
add_library(Kernspec::runtime ALIAS kernspec)
target_include_directories(kernspec PUBLIC
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(kernspec PUBLIC OpenCL::OpenCL "$<$<NOT:$<PLATFORM_ID:Windows>>:m>"
                      PRIVATE Threads::Threads)
# The C reference gives the kernels' bits only if no compiler fuses its multiplies and adds.
target_compile_options(kernspec INTERFACE
  "$<$<COMPILE_LANG_AND_ID:C,GNU,Clang,AppleClang,IntelLLVM>:-ffp-contract=off>")
set_target_properties(kernspec PROPERTIES
  EXPORT_NAME runtime
  C_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL KSPEC_BUILDING_SHARED
  POSITION_INDEPENDENT_CODE ON
  VERSION ${PROJECT_VERSION}
  SOVERSION 2)

# For a program that loads generated code, which then finds the runtime's functions in the program.
function(_kernspec_export_runtime program)
  set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON)
  foreach(entry kspec_run kspec_run_host kspec_run_host_pitched kspec_run_reference)
    target_link_options(${program} PRIVATE "SHELL:-u $<$<PLATFORM_ID:Darwin>:_>${entry}")
  endforeach()
endfunction()
