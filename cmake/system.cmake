# What Shipshape and its libraries must agree on, for the system that is being built for.

# Fused multiply-adds, or an unsigned char, would make the output depend on the processor.
set(shipshape_processor_flags -ffp-contract=off -fsigned-char)
if(EMSCRIPTEN)
  list(APPEND shipshape_processor_flags -pthread -msimd128 -fwasm-exceptions)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(shipshape_is_x86 1)
  list(APPEND shipshape_processor_flags -msse4.1)
endif()

# For code that is seldom run. GCC, which builds for development, is quickest so; Clang's code is smallest so.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(shipshape_light_optimisation -Og)
  set(shipshape_least_optimisation -O0)
else()
  set(shipshape_light_optimisation -Os)
  set(shipshape_least_optimisation -Os)
endif()

if(WIN32)
  list(APPEND shipshape_processor_flags -DNOMINMAX -DWIN32_LEAN_AND_MEAN -D_USE_MATH_DEFINES)
endif()

# The libraries' headers must see the switches that they were built with.
set(shipshape_library_definitions BASISU_SUPPORT_OPENCL=0 BASISD_SUPPORT_KTX2_ZSTD=1
    BASISU_SUPPORT_SSE=$<BOOL:${shipshape_is_x86}> CURL_STATICLIB)

# Makes another project use these compilers.
set(shipshape_toolchain_arguments -DCMAKE_BUILD_TYPE=Release "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
    "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG" "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG")
if(CMAKE_TOOLCHAIN_FILE)
  list(APPEND shipshape_toolchain_arguments "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_TOOLCHAIN_FILE}")
else()
  list(APPEND shipshape_toolchain_arguments "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}" "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}")
endif()
