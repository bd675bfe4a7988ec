foreach(package meshoptimizer draco libavif Eigen3 TBB CLI11 nlohmann_json fmt indicators libjpeg-turbo zstd
                pugixml miniz Qhull)
  find_package(${package} CONFIG REQUIRED)
endforeach()
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(shipshape_pc REQUIRED IMPORTED_TARGET libwebp libxxhash)
# Its own target would bring TLS and compression, which a server on loopback has no use for.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)
include(${CMAKE_CURRENT_LIST_DIR}/basisu.cmake)

set(shipshape_dependencies
  meshoptimizer::meshoptimizer draco::draco avif Eigen3::Eigen TBB::tbb nlohmann_json::nlohmann_json fmt::fmt
  libjpeg-turbo::turbojpeg PNG::PNG PkgConfig::shipshape_pc basisu::basisu CURL::libcurl OpenSSL::Crypto
  pugixml::pugixml miniz::miniz Qhull::qhull_r)
