#pragma once

#include <map>
#include <string>

/// Files in the formats that people download, written out in code.
namespace shipshape::test {

/// A unit square facing +Z, with UVs, in the material `paint` of `quad.mtl`.
constexpr const char* quad_obj =
    "mtllib quad.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 "
    "4/4\n";

/// In centimetres with Z up. `arm_lift` is a triangle from X = 100 to 200, with its pivot at 100 and a `damage` of 7.
/// The take `Lift` steps it a quarter turn about Z at half a second, and raises its shape `smile` from 0 to 1 in a
/// second.
std::string turning_arm_fbx();

std::string zip_of(const std::map<std::string, std::string>& entries);

}  // namespace shipshape::test
