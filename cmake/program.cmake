# How the program is linked on each system.
if(LINUX AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # The linker keeps the first copy of a template that it meets, which must be the library's optimised one.
  set(shipshape_library_first "LINKER:--whole-archive,$<TARGET_FILE:shipshape>,--no-whole-archive")
endif()
target_link_options(shipshape_cli PRIVATE ${shipshape_library_first})

# Objects, unlike an archive, always win over the system's own functions of these names. A library may not do that to
# the program that it is linked into.
file(GLOB shipshape_maths "${SHIPSHAPE_LIBRARIES_DIR}/maths/*")
target_link_libraries(shipshape_cli PRIVATE ${shipshape_maths})

if(SHIPSHAPE_RELEASE AND NOT EMSCRIPTEN)
  target_link_options(shipshape_cli PRIVATE -s $<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>)
endif()

if(WIN32)
  enable_language(RC)
  target_sources(shipshape_cli PRIVATE src/cli/windows.rc)
  target_link_options(shipshape_cli PRIVATE LINKER:--stack,8388608)
elseif(EMSCRIPTEN)
  set_target_properties(shipshape_cli PROPERTIES SUFFIX .cjs LINK_DEPENDS ${PROJECT_SOURCE_DIR}/npm/bindings.js)
  # At -O2 it would ask binaryen for more than the version that it comes with can do.
  target_link_options(shipshape_cli PRIVATE ${shipshape_processor_flags} -O1 -Wl,--strip-all -Wno-pthreads-mem-growth
    --js-library=${PROJECT_SOURCE_DIR}/npm/bindings.js -sENVIRONMENT=node -sMODULARIZE -sNODERAWFS -sPROXY_TO_PTHREAD
    -sEXIT_RUNTIME -sASSERTIONS=0 -sMALLOC=mimalloc -sSTACK_SIZE=4MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB)
  # Under Node.js 20, a thread can trap on memory that another has only just grown, so it grows seldom. Pages that are
  # never touched cost nothing.
  target_link_options(shipshape_cli PRIVATE -sINITIAL_MEMORY=1536MB -sMEMORY_GROWTH_LINEAR_STEP=512MB)
endif()
