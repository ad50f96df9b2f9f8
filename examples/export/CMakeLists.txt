# A program on an export. docs/export.md explains it.
#
#   limbench export hybrid --params rand256 --name fp --output export
#   cmake -S PATH/TO/examples/export -B build -DEXPORT=export && cmake --build build && build/chains
cmake_minimum_required(VERSION 3.22)
project(chains LANGUAGES CXX)

set(EXPORT "" CACHE PATH "The directory of an export named fp")
if(NOT EXISTS "${EXPORT}/fp.cmake")
  message(FATAL_ERROR "Name the directory of an export called fp: -DEXPORT=DIR")
endif()
include("${EXPORT}/fp.cmake")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES ${fp_CUDA_ARCHITECTURES})
  endif()
  enable_language(CUDA)
else()
  set_source_files_properties(chains.cu PROPERTIES LANGUAGE CXX)
endif()

add_executable(chains chains.cu)
target_link_libraries(chains PRIVATE fp)
