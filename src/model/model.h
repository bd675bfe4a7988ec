#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/clip.h"
#include "model/material.h"
#include "model/mesh.h"

namespace shipshape {

/// Scale, then turn, then move.
struct Trs {
    Vec3 translation = Vec3::Zero();
    Quat rotation = Quat::Identity();
    Vec3 scale = Vec3::Ones();
};

Affine to_matrix(const Trs& trs);

/// Shear is lost, as it is in engines. A mirror goes into the X scale.
Trs to_trs(const Affine& matrix);

struct Node {
    std::string name;
    int parent = -1;
    std::vector<int> children;
    Trs rest;
    std::optional<std::array<double, 16>> matrix;  ///< When the file gave `rest` so, to be written back the same.
    int mesh = -1;
    int skin = -1;
    int camera = -1;
    std::vector<float> weights;  ///< Replaces the mesh's default morph weights, unless empty.
    Attributes instances;        ///< TRANSLATION, ROTATION and SCALE of each GPU instance; empty without instancing.
    Carried carried;
};

struct Skin {
    std::string name;
    std::vector<int> joints;
    std::vector<Affine> inverse_binds;  ///< One for each joint.
    int skeleton = -1;
    Carried carried;
};

struct Scene {
    std::string name;
    std::vector<int> roots;
    Carried carried;
};

/// A whole glTF asset as plain data, in metres with Y up. Things refer to each other by index, and -1 is none.
struct Model {
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<Clip> clips;
    std::vector<Material> materials;
    std::vector<Texture> textures;
    std::vector<Image> images;
    std::vector<Scene> scenes;
    int scene = -1;

    std::vector<std::string> cameras;   ///< JSON text.
    std::vector<std::string> samplers;  ///< JSON text.
    std::string copyright;
    std::string source_hash;  ///< Of the source that this was built from, when it is a built file.
    Carried asset;            ///< Of the file's `asset` object, less `source_hash`.
    Carried carried;          ///< Of the file's top level: lights and material variants are here.
    bool is_single_root =
        false;  ///< GODOT_single_root: node 0 stands for the scene. It has no object to be carried on.
    std::vector<std::string> required_extensions;  ///< Those among the carried ones that the source required.
};

/// A copy of `model` with other meshes and clips. Its own are not copied on the way.
Model with_content(const Model& model, std::vector<Mesh> meshes, std::vector<Clip> clips);

/// Adds `node` as the last child of `parent`, or as a root, and returns its index.
int add_node(Model& model, Node node, int parent);

/// Every node, each after its parent. Nodes on a cycle are left out.
std::vector<int> parents_first(const Model& model);

/// For each node, whether some skin lists it as a joint.
std::vector<bool> bone_flags(const Model& model);

/// For each node, whether it is drawn at rest: the default scene, if any, has it, and KHR_node_visibility hides neither
/// it nor an ancestor.
std::vector<bool> shown_nodes(const Model& model);

/// How many times a node draws its mesh.
std::size_t copy_count(const Node& node);

/// Over all nodes and instances.
std::size_t drawn_triangles(const Model& model);

/// For messages: the name, or `node 3` where there is none.
std::string node_label(const Model& model, int node);
std::string clip_label(const Model& model, std::size_t clip);
std::string mesh_label(const Model& model, std::size_t mesh);

}  // namespace shipshape
