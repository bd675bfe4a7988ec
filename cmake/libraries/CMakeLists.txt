# Builds every library that Shipshape uses, for any system, from the sources that fetch.cmake has put in SOURCES.
# cmake/dependencies.cmake runs this once for each system. Only what Shipshape calls is built, and all of it is static.
cmake_minimum_required(VERSION 3.25)
project(shipshape_libraries LANGUAGES C CXX)
include(ExternalProject)
include(${CMAKE_CURRENT_LIST_DIR}/../system.cmake)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ${LINUX})
set(flags -w -fno-strict-aliasing -ffunction-sections -fdata-sections ${shipshape_processor_flags})
add_compile_options(${flags})
add_compile_definitions(${shipshape_library_definitions})
add_library(shipshape_libraries STATIC)
install(TARGETS shipshape_libraries DESTINATION lib)

# Compiles the FILES, but those that match WITHOUT, into the one archive. Paths are globs from the folder of `source`.
function(library name source)
  cmake_parse_arguments(PARSE_ARGV 2 "" "" WITHOUT "FILES;INCLUDE;FLAGS")
  list(TRANSFORM _FILES PREPEND "${SOURCES}/${source}/")
  list(TRANSFORM _INCLUDE PREPEND "${SOURCES}/${source}/")
  file(GLOB files RELATIVE "${SOURCES}" ${_FILES})
  if(_WITHOUT)
    list(FILTER files EXCLUDE REGEX "${_WITHOUT}")
  endif()
  list(TRANSFORM files PREPEND "${SOURCES}/")
  add_library(${name} OBJECT ${files})
  target_include_directories(${name} PRIVATE ${_INCLUDE} "${SOURCES}/zlib" "${PROJECT_BINARY_DIR}/include")
  target_compile_options(${name} PRIVATE ${_FLAGS})
  target_sources(shipshape_libraries PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# Installs whole folders, or with a glob, the files that match.
function(headers destination)
  foreach(path IN LISTS ARGN)
    if(IS_DIRECTORY "${SOURCES}/${path}")
      install(DIRECTORY "${SOURCES}/${path}" DESTINATION include/${destination} REGEX "\\.(c|cc|cpp)$" EXCLUDE)
    else()
      file(GLOB files "${SOURCES}/${path}")
      install(FILES ${files} DESTINATION include/${destination})
    endif()
  endforeach()
endfunction()

# For those that must probe the system, or have assembly: builds `target` by their own CMake files.
function(own_build name target more_flags)
  list(JOIN flags " " flags)
  ExternalProject_Add(${name} SOURCE_DIR "${SOURCES}/${name}" BINARY_DIR ${name} INSTALL_COMMAND ""
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target ${target}
    CMAKE_ARGS ${shipshape_toolchain_arguments} "-DCMAKE_C_FLAGS=${flags} ${more_flags}" -DBUILD_SHARED_LIBS=OFF
               -DCMAKE_POSITION_INDEPENDENT_CODE=${CMAKE_POSITION_INDEPENDENT_CODE} ${ARGN})
endfunction()

headers(. cli11/include/CLI eigen/Eigen httplib/httplib.h json/single_include/nlohmann)

library(fmt fmt FILES src/format.cc INCLUDE include)
library(pugixml pugixml FILES src/pugixml.cpp FLAGS -O1)
library(xxhash xxhash FILES xxhash.c)
library(zlib zlib FILES *.c contrib/minizip/unzip.c contrib/minizip/ioapi.c WITHOUT /gz FLAGS -DUSE_FILE32API -DNOUNCRYPT)
# With vector instructions, zstd would choose another way to search.
library(zstd zstd FILES lib/common/*.c lib/compress/*.c lib/decompress/*.c FLAGS -DZSTD_DISABLE_ASM -DZSTD_NO_INTRINSICS)
headers(. fmt/include/fmt pugixml/src/*.hpp xxhash/xxhash.h zlib/zlib.h zlib/zconf.h zstd/lib/zstd*.h)
headers(minizip zlib/contrib/minizip/*.h)

if(WIN32)
  configure_file("${SOURCES}/musl/include/fnmatch.h" include/fnmatch.h COPYONLY)
  file(CONFIGURE OUTPUT stubs/locale_impl.h CONTENT "")
  library(fnmatch musl FILES src/regex/fnmatch.c FLAGS "-I${PROJECT_BINARY_DIR}/stubs")
endif()

# Meshes. No registry packages xatlas, MikkTSpace, ufbx or a recent meshoptimizer alone, and Godot's source has them all.
library(meshes godot/thirdparty FILES meshoptimizer/*.cpp xatlas/xatlas.cpp misc/mikktspace.c ufbx/ufbx.c
  FLAGS -DXA_MULTITHREADED=0 -DUFBX_NO_STDIO -DUFBX_NO_SUBDIVISION -DUFBX_NO_TESSELLATION -DUFBX_NO_GEOMETRY_CACHE
        -DUFBX_NO_SCENE_EVALUATION -DUFBX_NO_SKINNING_EVALUATION)
# Its vector code for Arm fuses multiplies with adds, so a decoded normal would depend on the processor.
set_source_files_properties("${SOURCES}/godot/thirdparty/meshoptimizer/vertexfilter.cpp" PROPERTIES COMPILE_DEFINITIONS MESHOPTIMIZER_NO_SIMD)
library(qhull qhull FILES src/libqhull_r/*.c INCLUDE src)
headers(. godot/thirdparty/meshoptimizer/meshoptimizer.h godot/thirdparty/misc godot/thirdparty/ufbx godot/thirdparty/xatlas
          qhull/src/libqhull_r draco/src/draco)

set(features POINT_CLOUD_COMPRESSION MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER
             BACKWARDS_COMPATIBILITY ATTRIBUTE_INDICES_DEDUPLICATION ATTRIBUTE_VALUES_DEDUPLICATION)
list(TRANSFORM features REPLACE "(.+)" "#define DRACO_\\1_SUPPORTED\n")
file(WRITE "${PROJECT_BINARY_DIR}/include/draco/draco_features.h" ${features})
set(draco_folders attributes compression compression/* core mesh metadata point_cloud compression/point_cloud/algorithms)
list(TRANSFORM draco_folders REPLACE "(.+)" "src/draco/\\1/*.cc")
library(draco draco FILES ${draco_folders} INCLUDE src WITHOUT "_test|encod(e|er|er_impl|er_factory|ers_controller)\\.cc|builder|mesh_(are|cleanup|features|indices|splitter|stripifier|utils)")
target_sources(draco PRIVATE "${SOURCES}/draco/src/draco/core/encoder_buffer.cc")
set_target_properties(draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24)

# Images.
configure_file("${SOURCES}/libpng/scripts/pnglibconf.h.prebuilt" include/pnglibconf.h COPYONLY)
library(png libpng FILES png*.c arm/arm_init.c arm/*_intrinsics.c intel/*.c WITHOUT pngtest FLAGS -DPNG_INTEL_SSE)
library(webp libwebp FILES src/dec/*.c src/dsp/*.c src/enc/*.c src/utils/*.c sharpyuv/*.c INCLUDE .
  FLAGS "$<$<BOOL:${EMSCRIPTEN}>:-DEMSCRIPTEN;-msse4.1>")
library(basisu basisu FILES transcoder/basisu_transcoder.cpp encoder/*.cpp encoder/3rdparty/*.cpp WITHOUT wasm)
# The encoder links to these, but Shipshape never uses their formats.
get_target_property(unused basisu SOURCES)
list(FILTER unused INCLUDE REGEX "(astc_[hl]dr_[^/]*|uastc_hdr[^/]*|jpgd|pvpngreader|pvrtc1_4|ssim|3rdparty/[^/]*)\\.cpp$")
set_source_files_properties(${unused} PROPERTIES COMPILE_OPTIONS ${shipshape_light_optimisation})
headers(. libpng/png.h libpng/pngconf.h libwebp/src/webp libjpeg-turbo/src/turbojpeg.h)
headers(basisu basisu/encoder basisu/transcoder)

own_build(libjpeg-turbo turbojpeg-static "" -DENABLE_SHARED=OFF -DWITH_TOOLS=OFF -DWITH_TESTS=OFF -DWITH_ARITH_ENC=OFF
          -DCMAKE_INSTALL_PREFIX=/unused -DWITH_SIMD=$<NOT:$<BOOL:${EMSCRIPTEN}>>)
install(FILES "${PROJECT_BINARY_DIR}/libjpeg-turbo/libturbojpeg.a" DESTINATION lib)

if(NOT EMSCRIPTEN)
  library(avif libavif FILES src/*.c third_party/libyuv/source/*.c WITHOUT "codec_(avm|dav1d|libgav1|rav1e|svt)"
    INCLUDE include third_party/libyuv/include ../aom FLAGS -DAVIF_CODEC_AOM -DAVIF_CODEC_AOM_ENCODE -DAVIF_CODEC_AOM_DECODE)
  headers(. libavif/include/avif)
  if(SHIPSHAPE_DAV1D)
    target_sources(avif PRIVATE "${SOURCES}/libavif/src/codec_dav1d.c")
    target_compile_definitions(avif PRIVATE AVIF_CODEC_DAV1D)
    cmake_path(GET SHIPSHAPE_DAV1D PARENT_PATH folder)
    target_include_directories(avif PRIVATE "${folder}/../include")
  endif()
endif()
if(NOT EMSCRIPTEN AND NOT SHIPSHAPE_AOM)
  find_program(assembler NAMES nasm yasm)
  if(shipshape_is_x86 AND NOT assembler)
    set(plain_c -DAOM_TARGET_CPU=generic)
  endif()
  own_build(aom aom "" -DENABLE_APPS=OFF -DENABLE_DOCS=OFF -DENABLE_EXAMPLES=OFF -DENABLE_TESTS=OFF -DENABLE_TOOLS=OFF
            -DCONFIG_MULTITHREAD=0 -DCONFIG_WEBM_IO=0 -DCONFIG_LIBYUV=0 -DENABLE_AVX512=OFF -DENABLE_SVE=OFF ${plain_c})
  install(FILES "${PROJECT_BINARY_DIR}/aom/libaom.a" DESTINATION lib)
endif()

# The network. Windows has its own TLS; under Node.js, curl only reads URLs.
set(curl_options -DHTTP_ONLY=ON -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none -DCURL_USE_PKGCONFIG=OFF -DPICKY_COMPILER=OFF
    -DCMAKE_UNITY_BUILD=ON -DZLIB_INCLUDE_DIR=${SOURCES}/zlib -DZLIB_LIBRARY=m)
foreach(extra BUILD_CURL_EXE BUILD_EXAMPLES BUILD_LIBCURL_DOCS BUILD_MISC_DOCS BUILD_TESTING CURL_BROTLI CURL_USE_LIBPSL
              CURL_USE_LIBSSH2 CURL_USE_OPENSSL CURL_ZSTD USE_LIBIDN2 USE_NGHTTP2)
  list(APPEND curl_options -D${extra}=OFF)
endforeach()
if(WIN32)
  list(APPEND curl_options -DCURL_USE_SCHANNEL=ON)
elseif(EMSCRIPTEN)
  list(APPEND curl_options -DCURL_ENABLE_SSL=OFF -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY)
else()
  set(tls_flags -DMBEDTLS_THREADING_C -DMBEDTLS_THREADING_PTHREAD)
  list(APPEND curl_options -DCURL_USE_MBEDTLS=ON -DMBEDTLS_INCLUDE_DIR=${SOURCES}/mbedtls/include
       -DMBEDTLS_LIBRARY=m -DMBEDX509_LIBRARY=m -DMBEDCRYPTO_LIBRARY=m)
endif()
if(APPLE)
  # IPv6 would need frameworks that only Apple's own SDK has.
  list(APPEND curl_options -DENABLE_IPV6=OFF)
endif()
if(tls_flags)
  library(mbedtls mbedtls FILES library/*.c INCLUDE include FLAGS ${tls_flags} -O1)
else()
  library(mbedtls mbedtls FILES library/sha256.c library/base64.c library/constant_time.c library/platform_util.c INCLUDE include)
endif()
list(JOIN tls_flags " " tls_flags)
own_build(curl libcurl_static "${tls_flags}" ${curl_options} "-DCMAKE_C_FLAGS_RELEASE=-O1 -DNDEBUG")
install(FILES "${PROJECT_BINARY_DIR}/curl/lib/libcurl.a" DESTINATION lib)
headers(. curl/include/curl mbedtls/include/mbedtls mbedtls/include/psa)

# Each system's own sin, pow and the rest round in their own way, so released programs all take musl's.
set(functions acos asin atan atan2 cbrt cos exp exp2 hypot log log2 log10 pow sin sincos tan __rem_pio2)
set(parts __cos __cosdf __sin __sindf __tan __tandf __rem_pio2_large exp_data exp2f_data log_data log2_data log2f_data logf_data
          pow_data powf_data)
foreach(function IN LISTS functions ITEMS __math_divzero __math_invalid __math_oflow __math_uflow __math_xflow)
  list(APPEND parts ${function} ${function}f)
endforeach()
list(TRANSFORM parts REPLACE "(.+)" "${SOURCES}/musl/src/math/\\1.c")
add_library(shipshape_maths OBJECT ${parts})
target_include_directories(shipshape_maths PRIVATE maths "${SOURCES}/musl/src/internal" "${SOURCES}/musl/arch/generic")
target_compile_options(shipshape_maths PRIVATE -ffreestanding -fno-math-errno -U__FP_FAST_FMA -U__FP_FAST_FMAF)
install(FILES $<TARGET_OBJECTS:shipshape_maths> DESTINATION maths)

install(DIRECTORY "${PROJECT_BINARY_DIR}/include" DESTINATION .)
