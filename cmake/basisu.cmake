# Imports the Basis Universal that cmake/basisu/CMakeLists.txt installed, as basisu::basisu and BASISU_VERSION.
set(SHIPSHAPE_BASISU_DIR "${PROJECT_SOURCE_DIR}/.deps/basisu" CACHE PATH "Where cmake/basisu installed Basis Universal")
if(NOT EXISTS "${SHIPSHAPE_BASISU_DIR}/version")
  message(FATAL_ERROR "Basis Universal is not in ${SHIPSHAPE_BASISU_DIR}. Run ./dev build, or set SHIPSHAPE_BASISU_DIR.")
endif()
file(STRINGS "${SHIPSHAPE_BASISU_DIR}/version" BASISU_VERSION LIMIT_COUNT 1)

find_package(zstd CONFIG REQUIRED)
find_package(Threads REQUIRED)

add_library(basisu::basisu STATIC IMPORTED)
set_target_properties(basisu::basisu PROPERTIES
  IMPORTED_LOCATION "${SHIPSHAPE_BASISU_DIR}/lib/libbasisu.a"
  INTERFACE_INCLUDE_DIRECTORIES "${SHIPSHAPE_BASISU_DIR}/include"
  INTERFACE_COMPILE_OPTIONS -fno-strict-aliasing
  INTERFACE_LINK_LIBRARIES "zstd::libzstd_shared;Threads::Threads")

# The headers must see the switches that the library was built with.
target_compile_definitions(basisu::basisu INTERFACE BASISU_SUPPORT_OPENCL=0 BASISD_SUPPORT_KTX2_ZSTD=1
  BASISU_SUPPORT_SSE=$<IN_LIST:${CMAKE_SYSTEM_PROCESSOR},x86_64$<SEMICOLON>AMD64>)
