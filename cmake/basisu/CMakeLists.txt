# Builds Basis Universal apart from Shipshape: it takes minutes, and every preset links the same copy.
#   cmake -S cmake/basisu -B .deps/basisu-build -DBASISU_SOURCE_DIR=.deps/basisu-source -DCMAKE_INSTALL_PREFIX=.deps/basisu
#   cmake --build .deps/basisu-build --target install
cmake_minimum_required(VERSION 3.25)
project(basisu LANGUAGES CXX)

set(BASISU_SOURCE_DIR "" CACHE PATH "Basis Universal 2.x: the folder that holds encoder/ and transcoder/")
if(NOT EXISTS "${BASISU_SOURCE_DIR}/encoder/basisu_comp.h")
  message(FATAL_ERROR "BASISU_SOURCE_DIR (${BASISU_SOURCE_DIR}) does not hold Basis Universal's source")
endif()

file(STRINGS "${BASISU_SOURCE_DIR}/encoder/basisu_comp.h" version_line REGEX "define BASISU_LIB_VERSION_STRING")
string(REGEX MATCH "[0-9][0-9.]*" version "${version_line}")
if(NOT version MATCHES "^2\\.")
  message(FATAL_ERROR "Shipshape needs Basis Universal 2.x, and ${BASISU_SOURCE_DIR} holds '${version}'")
endif()

find_package(zstd CONFIG REQUIRED)
find_package(Threads REQUIRED)

set(definitions BASISU_SUPPORT_OPENCL=0 BASISD_SUPPORT_KTX2_ZSTD=1)
set(options -O2 -w -fno-strict-aliasing -ffp-contract=off)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND definitions BASISU_SUPPORT_SSE=1)
  list(APPEND options -msse4.1)
else()
  list(APPEND definitions BASISU_SUPPORT_SSE=0)
endif()

file(GLOB sources "${BASISU_SOURCE_DIR}/encoder/*.cpp" "${BASISU_SOURCE_DIR}/encoder/3rdparty/*.cpp")
list(FILTER sources EXCLUDE REGEX "wasm[^/]*$")
# The encoder links to these, but Shipshape never uses their formats.
set(unused ${sources})
list(FILTER unused INCLUDE REGEX "(astc_[hl]dr_[^/]*|uastc_hdr[^/]*|jpgd|pvpngreader|pvrtc1_4|ssim|3rdparty/[^/]*)\\.cpp$")
set_source_files_properties(${unused} PROPERTIES COMPILE_OPTIONS -Og)
add_library(basisu STATIC "${BASISU_SOURCE_DIR}/transcoder/basisu_transcoder.cpp" ${sources})
set_target_properties(basisu PROPERTIES CXX_STANDARD 17 CXX_SCAN_FOR_MODULES OFF POSITION_INDEPENDENT_CODE ON)
# Without NDEBUG, a damaged file trips an assertion instead of returning an error.
target_compile_definitions(basisu PRIVATE ${definitions} NDEBUG)
target_compile_options(basisu PRIVATE ${options})
target_link_libraries(basisu PRIVATE zstd::libzstd_shared Threads::Threads)

install(TARGETS basisu ARCHIVE DESTINATION lib)
install(DIRECTORY "${BASISU_SOURCE_DIR}/encoder" "${BASISU_SOURCE_DIR}/transcoder" DESTINATION include/basisu
        FILES_MATCHING PATTERN "*.h" PATTERN "*.inl")
install(FILES "${BASISU_SOURCE_DIR}/LICENSE" DESTINATION . OPTIONAL)

# Installed last, so that its presence means that the rest is whole.
file(WRITE "${PROJECT_BINARY_DIR}/version" "${version}\n")
install(FILES "${PROJECT_BINARY_DIR}/version" DESTINATION .)
