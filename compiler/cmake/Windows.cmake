# Gives kspecc what it has elsewhere: file names in UTF-8, as specs write them, a stack on which the
# deepest spec fits, and a sound math library.
set(manifest "${CMAKE_CURRENT_LIST_DIR}/kspecc.manifest")
if(MSVC)
  target_sources(kspecc PRIVATE "${manifest}")
  target_link_options(kspecc PRIVATE /STACK:8388608)
else()
  target_compile_options(kernspec_compiler PRIVATE "SHELL:-include kernspec/mingw.h")
  file(CONFIGURE OUTPUT kspecc.rc CONTENT "1 24 \"${manifest}\"\n") # 24 is RT_MANIFEST
  target_sources(kspecc PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/kspecc.rc")
  target_link_options(kspecc PRIVATE LINKER:--stack,8388608)
endif()
