#pragma once

#include <vector>

#include "contract/hubs.h"
#include "verify/findings.h"
#include "verify/pairing.h"

/// The rules of `verify`. All but those that measure need only a shipped file's JSON.
namespace shipshape {

/// Faults of the source itself, which no optimiser can fix.
void check_source(const Master& master, Findings& findings);

/// That each spinning part turns about the shaft that was fitted to it.
void check_hubs(const Master& master, const std::vector<std::optional<HubFit>>& fits, const std::string& path,
                Findings& findings);

/// That no face of a spinning part's blades was left behind when it was cut free.
void check_blades(const Master& master, const std::vector<std::optional<HubFit>>& fits, Findings& findings);

/// Nodes, parts, sockets and bones: that each is there, under its parent and in its place.
void check_nodes(const Pairing& lod, Findings& findings);

/// The same for the bones of a mesh-less file of clips.
void check_clip_bones(const Pairing& animations, Findings& findings);

/// Meshes, skins, morphs, materials, cameras, lights and the custom properties of them all.
void check_content(const Pairing& lod, Findings& findings);

/// Where a clip of the master was shipped.
struct ShippedClip {
    const Pairing* file = nullptr;  ///< Null when it was not.
    const Clip* clip = nullptr;
};

/// For each clip of the master, its twin in one of `files`.
std::vector<ShippedClip> find_shipped_clips(const std::vector<const Pairing*>& files);

/// That each clip is somewhere, with its duration.
void check_clips(const Pairing& lod, const std::vector<ShippedClip>& clips, Findings& findings);

/// Drives the master's mesh by those of `clips` that are in `file`. Returns the furthest that a vertex strays, as a
/// share of the model's size.
double measure_motion(const Pairing& file, const std::vector<ShippedClip>& clips, Findings& findings);

/// Poses both alike: at rest, each part moved, each morph, and through the clips. Returns the largest distance
/// between their surfaces, as a share of the model's size.
double measure_surfaces(const Pairing& lod, double limit_share, Findings& findings);

/// The first thing in JSON text `before` that `after` lacks or has changed, as a path; empty when there is none.
/// Numbers may differ by a float's rounding, and `after` may have more keys.
std::string first_loss(const std::string& before, const std::string& after, const std::string& name);

}  // namespace shipshape
