#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "contract/unit.h"
#include "gltf/file.h"
#include "prepare/library.h"
#include "prepare/team.h"

namespace shipshape {

struct Package;
struct AttachedSource;

/// The bytes of an asset's files.
struct SourceFiles {
    GltfFile model;
    std::optional<GltfFile> animations;
    std::string hash;  ///< Of them all.
    std::uint64_t bytes = 0;
    std::shared_ptr<const Package> package;  ///< Null for a plain model.
    std::map<std::string, Blob> maps;        ///< That its settings give to materials, and for the team.
    std::map<std::string, std::shared_ptr<const AttachedSource>> attached;  ///< By socket.

    /// Whether the model and its clips are all that was read, so that nothing else can change it.
    [[nodiscard]] bool is_self_contained() const;
};

SourceFiles open_source(const Source& source);

/// A source as the user wants it shipped: fixed, placed, with its clips, and with empty pivot nodes. It exists only in
/// memory.
struct Master {
    Model model;
    Unit unit;
    Conventions conventions;
    std::vector<int> loaded_pivots;  ///< The parts that held their own mesh in the source.
    std::uint64_t gpu_bytes = 0;     ///< Of the source.
    std::size_t attached_clips = 0;  ///< The last of its clips, which came from `animations.glb`.
    Problems rig_faults;             ///< Where that file does not fit the character.
    Problems warnings;
    TeamAreas team;
    std::vector<std::string> keep;          ///< What its settings say that flattening must leave alone.
    Affine placement = Affine::Identity();  ///< From the source's coordinates to its own.
    bool was_statue = false;                ///< Its source has no skeleton.
};

/// Images are checked, but not decoded.
Master prepare(const Source& source, const SourceFiles& files);

/// The same for a model that is already in memory.
Master prepare(Model model, const Conventions& conventions, const Placement& placement = {});

/// What the images that textures use take on a GPU.
std::uint64_t texture_gpu_bytes(const Model& model);

}  // namespace shipshape
