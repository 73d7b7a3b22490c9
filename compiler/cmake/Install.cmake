# Install rules and packages. Every installed path is relative, so an installation can be moved.
include(CMakePackageConfigHelpers)
set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Kernspec")

install(TARGETS kernspec EXPORT KernspecTargets)
install(DIRECTORY runtime/include/ TYPE INCLUDE)
install(EXPORT KernspecTargets NAMESPACE Kernspec:: DESTINATION "${package}")
if(TARGET kspecc)
  install(TARGETS kspecc EXPORT KernspecTools)
  install(EXPORT KernspecTools NAMESPACE Kernspec:: DESTINATION "${package}")
endif()
if(TARGET kspec)
  install(TARGETS kspec)
endif()
install(DIRECTORY specs/ DESTINATION "${CMAKE_INSTALL_DATADIR}/kernspec"
        FILES_MATCHING PATTERN "*.kspec" PATTERN "*.cl" PATTERN demo EXCLUDE)
install(DIRECTORY compiler/skeletons DESTINATION "${CMAKE_INSTALL_DATADIR}/kernspec"
        PATTERN reference EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)

write_basic_package_version_file(KernspecConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/KernspecConfig.cmake"
              "${CMAKE_CURRENT_LIST_DIR}/KernspecAddLibrary.cmake"
              "${PROJECT_BINARY_DIR}/KernspecConfigVersion.cmake"
        DESTINATION "${package}")

file(RELATIVE_PATH prefix_from_pkgconfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig "${prefix_from_pkgconfig}")
foreach(folder BINDIR INCLUDEDIR LIBDIR)
  set(pkgconfig_${folder} "\${prefix}")
  cmake_path(APPEND pkgconfig_${folder} "${CMAKE_INSTALL_${folder}}") # an absolute one stands alone
endforeach()
if(APPLE)
  set(opencl_flags "-framework OpenCL")
else()
  set(opencl_flags -lOpenCL)
endif()
configure_file("${CMAKE_CURRENT_LIST_DIR}/kernspec.pc.in" kernspec.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/kernspec.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_NAME kernspec)
  set(CPACK_PACKAGE_CONTACT "The Kernspec project")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, ocl-icd-opencl-dev | opencl-dev")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "pocl-opencl-icd | opencl-icd")
  if(TARGET kspec) # launchers need none of these
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS
           ", libpng16-16, libjpeg62-turbo | libjpeg-turbo8, libtiff6, libexif12, libnetpbm11"
           ", libstb0, libcsv3, libmagic1, gcc | c-compiler")
  endif()
  include(CPack)
endif()
