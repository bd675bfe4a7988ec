#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/field.h"
#include "contract/conventions.h"

/// A CAD manifest, in the model's own units and axes. `docs/cad.md` says what each key means.
namespace shipshape::scad {

constexpr const char* manifest_remedy = "correct it; docs/cad.md lists the keys and their values";

/// SCAD text, by the variable's name.
using Variables = std::map<std::string, std::string>;

struct Input {
    std::string path;
    std::string url;
    std::string sha256;
    std::string as;
};

struct ColorGroup {
    Vec3 srgb = Vec3::Constant(0.6);
    double metallic = 0;
    double roughness = 0.8;
    std::optional<double> density;
    std::string role;
};

/// How the CAD draws a part.
struct Drawing {
    std::string call;
    std::string place;
    Variables variables;
};

struct PartSpec {
    std::string name;
    Drawing rest;
    std::string color;
    int parent = -1;
    std::optional<Joint> joint;
    Vec3 pivot = Vec3::Zero();
    std::map<std::string, Drawing> drawn_states;
    std::size_t hulls = 0;
    std::optional<double> density;
};

struct MarkerSpec {
    int part = -1;
    Vec3 at = Vec3::Zero();
    std::optional<Vec3> forward;
};

struct MountSpec {
    int traverse = -1;
    int elevate = -1;
    std::string muzzle;
};

struct MassRecord {
    std::optional<double> kg;
    std::optional<Vec3> center;
    std::optional<Mat3> inertia;
    double density = 1000;
};

struct Manifest {
    std::string name;
    Input source;
    std::vector<Input> includes;
    double unit_m = 1;
    Mat3 to_gltf_axes = Mat3::Identity();
    Variables variables;
    std::string whole;
    std::map<std::string, ColorGroup> colors;
    std::vector<PartSpec> parts;
    std::map<std::string, MarkerSpec> markers;
    std::map<std::string, MountSpec> mounts;
    MassRecord mass;

    /// Whether `part` is `ancestor` or hangs from it.
    [[nodiscard]] bool is_carried(int part, int ancestor) const;
};

/// SCAD expressions, by their place in the manifest.
using Expressions = std::map<std::string, std::string>;

/// The numbers of each, lists flattened.
using Values = std::map<std::string, std::vector<double>>;

/// A first reading, which lists the expressions. Numbers that depend on them mean nothing yet.
Manifest sketch_manifest(const Json& document, Expressions& expressions);

Manifest read_manifest(const Json& document, const Values& values);

}  // namespace shipshape::scad
