# An installed tree needs only glibc, and can be moved: the libraries that Shipshape uses go with it, in lib/shipshape.
include(CMakePackageConfigHelpers)

install(PROGRAMS $<TARGET_FILE:shipshape_cli> DESTINATION bin)
install(FILES $<TARGET_FILE:shipshape> DESTINATION lib)
install(FILES ${shipshape_archives} DESTINATION lib/shipshape)
install(DIRECTORY include/shipshape DESTINATION include)

write_basic_package_version_file(shipshape-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/install/shipshape-config.cmake ${PROJECT_BINARY_DIR}/shipshape-config-version.cmake
        DESTINATION lib/cmake/shipshape)

# Laid out as in the checkout, so that the manual's links hold.
install(FILES README.md LICENSE DESTINATION share/shipshape)
install(DIRECTORY docs schemas DESTINATION share/shipshape)
install(DIRECTORY examples DESTINATION share/shipshape USE_SOURCE_PERMISSIONS PATTERN make EXCLUDE)
install(DIRECTORY runtime/godot/ DESTINATION share/shipshape/addons/shipshape)

install(CODE "
  set(PROGRAM [==[$<TARGET_FILE:shipshape_cli>]==])
  set(TOOL_PREFIXES [==[${CMAKE_PREFIX_PATH}]==])")
install(SCRIPT cmake/install/libraries.cmake)
install(SCRIPT cmake/install/completion.cmake)
