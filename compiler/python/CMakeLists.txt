# The Python package. pip installs it; a build by hand leaves it in python/ for the tests.
if(SKBUILD_SABI_COMPONENT)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.SABIModule)
  set(python Python::SABIModule)
else()
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  set(python Python::Module)
endif()
set_property(GLOBAL PROPERTY KERNSPEC_PYTHON_EXECUTABLE "${Python_EXECUTABLE}")

set(package "${PROJECT_BINARY_DIR}/python/kernspec")
file(GLOB sources CONFIGURE_DEPENDS core/*.c)
add_library(kernspec_python MODULE ${sources})
target_compile_definitions(kernspec_python PRIVATE
  Py_LIMITED_API=0x030B0000 KSPEC_VERSION="${PROJECT_VERSION}")
target_link_libraries(kernspec_python PRIVATE kspec_compiled ${python})
# Another library in the process may hold another version of the runtime.
target_link_options(kernspec_python PRIVATE "$<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>")
set_target_properties(kernspec_python PROPERTIES
  OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>" C_VISIBILITY_PRESET hidden)
if(WIN32)
  set_target_properties(kernspec_python PROPERTIES SUFFIX .pyd)
endif()

if(SKBUILD)
  install(TARGETS kernspec_python DESTINATION kernspec)
  install(TARGETS kspecc DESTINATION "${SKBUILD_SCRIPTS_DIR}")
else()
  file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/kernspec" kernspec/*.*)
  foreach(file IN LISTS files)
    configure_file(kernspec/${file} "${package}/${file}" COPYONLY)
  endforeach()
endif()
