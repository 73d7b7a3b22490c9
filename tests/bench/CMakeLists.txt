# The benchmark is not built by default: `./run bench` asks for it. Each peer is built only where it
# is found.
kernspec_add_library(workloads SPECS specs/imaging.kspec specs/science.kspec specs/stages.kspec)
kernspec_add_library(bench_ops SPECS specs/baselines.kspec specs/ordering.kspec specs/samples.kspec)

set(declarations "")
set(names "")
foreach(module baselines colour contours contrast filter histogram imaging life matrix ordering regions
               resize scan science sort stages statistics vector)
  string(APPEND declarations "extern const kspec_op *const kspec_ops_${module}[];\n")
  string(APPEND names "kspec_ops_${module}, ")
endforeach()
file(CONFIGURE OUTPUT modules.h CONTENT "${declarations}static const kspec_op *const *const modules[] = {${names}};\n")

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bench EXCLUDE_FROM_ALL ${sources})
target_include_directories(bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}" "${PROJECT_SOURCE_DIR}/runtime/source")
target_link_libraries(bench PRIVATE stock workloads bench_ops picture)

include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  return()
endif()
enable_language(CXX)
target_compile_features(bench PRIVATE cxx_std_17)

find_path(OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4)
find_library(OPENCV_CORE opencv_core)
find_library(OPENCV_IMGPROC opencv_imgproc)
if(OPENCV_HEADERS AND OPENCV_CORE AND OPENCV_IMGPROC)
  target_sources(bench PRIVATE peers/cpu.cpp peers/opencv.cpp)
  target_compile_definitions(bench PRIVATE HAVE_OPENCV)
  target_include_directories(bench SYSTEM PRIVATE "${OPENCV_HEADERS}")
  target_link_libraries(bench PRIVATE "${OPENCV_CORE}" "${OPENCV_IMGPROC}")
endif()

find_program(NVIDIA_SMI nvidia-smi)
if(NVIDIA_SMI)
  find_package(CUDAToolkit 12.8)
endif()
if(CUDAToolkit_FOUND)
  add_custom_command(OUTPUT cub.o
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -O3 -std=c++17 -arch=native
            -c "${CMAKE_CURRENT_SOURCE_DIR}/peers/cub.cu" -o cub.o
    DEPENDS peers/cub.cu peers/peer.h VERBATIM)
  target_sources(bench PRIVATE peers/nvidia.cpp cub.o)
  target_compile_definitions(bench PRIVATE HAVE_CUB)
  target_link_libraries(bench PRIVATE CUDA::cudart CUDA::cublas)
  if(TARGET CUDA::nppif)
    target_sources(bench PRIVATE peers/npp.cpp)
    target_compile_definitions(bench PRIVATE HAVE_NPP)
    target_link_libraries(bench PRIVATE CUDA::nppc CUDA::nppicc CUDA::nppidei CUDA::nppif CUDA::nppig
                                        CUDA::nppim CUDA::nppist CUDA::npps)
  endif()
endif()
