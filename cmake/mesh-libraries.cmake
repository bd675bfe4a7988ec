# xatlas, MikkTSpace and ufbx are a file each, and are compiled into the library.
set(SHIPSHAPE_MESH_LIBRARIES_DIR "${PROJECT_SOURCE_DIR}/.deps/mesh-libraries" CACHE PATH
    "The folder that holds xatlas/, ufbx/ and misc/mikktspace.c")
set(mesh_library_sources xatlas/xatlas.cpp misc/mikktspace.c ufbx/ufbx.c)
list(TRANSFORM mesh_library_sources PREPEND "${SHIPSHAPE_MESH_LIBRARIES_DIR}/")
foreach(source IN LISTS mesh_library_sources)
  if(NOT EXISTS "${source}")
    message(FATAL_ERROR "${source} is missing. Run ./dev build, or set SHIPSHAPE_MESH_LIBRARIES_DIR.")
  endif()
  file(SHA256 "${source}" hash)
  string(APPEND MESH_LIBRARIES_VERSION "${hash}")
endforeach()

add_library(mesh_libraries OBJECT ${mesh_library_sources})
set_target_properties(mesh_libraries PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
# Shipshape runs its own threads.
target_compile_definitions(mesh_libraries PRIVATE NDEBUG XA_MULTITHREADED=0 UFBX_NO_STDIO UFBX_NO_SUBDIVISION
  UFBX_NO_TESSELLATION UFBX_NO_GEOMETRY_CACHE UFBX_NO_SCENE_EVALUATION UFBX_NO_SKINNING_EVALUATION)
target_compile_options(mesh_libraries PRIVATE -w -O2)
target_sources(shipshape PRIVATE $<TARGET_OBJECTS:mesh_libraries>)
target_include_directories(shipshape SYSTEM PRIVATE "${SHIPSHAPE_MESH_LIBRARIES_DIR}")
