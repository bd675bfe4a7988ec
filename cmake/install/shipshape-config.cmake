# What find_package(shipshape) reads. Everything that the library needs is in its own tree, so nothing else is searched for.
if(TARGET shipshape::shipshape)
  return()
endif()

function(shipshape_import_target)
  get_filename_component(prefix "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.." ABSOLUTE)
  # They call one another, so the linker goes through them twice.
  file(GLOB archives "${prefix}/lib/shipshape/*.a")
  # These include the C++ runtime that the library was built against, which lets an older compiler link it.
  file(GLOB shared_libraries "${prefix}/lib/shipshape/*.so*")

  add_library(shipshape::shipshape STATIC IMPORTED)
  set_target_properties(shipshape::shipshape PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/libshipshape.a"
    IMPORTED_LINK_INTERFACE_LANGUAGES CXX
    INTERFACE_COMPILE_FEATURES cxx_std_20
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include"
    INTERFACE_LINK_LIBRARIES "${archives};${archives};${shared_libraries}")

  add_executable(shipshape::cli IMPORTED)
  set_target_properties(shipshape::cli PROPERTIES IMPORTED_LOCATION "${prefix}/bin/shipshape")
endfunction()
shipshape_import_target()
