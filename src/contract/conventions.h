#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/algebra.h"
#include "shipshape/formats.h"

namespace shipshape {

enum class JointKind : std::uint8_t { spin, hinge, steer, slide };
constexpr std::array<std::string_view, 4> joint_kind_names{"spin", "hinge", "steer", "slide"};

/// How a part moves. Angles are in degrees, and a slide's travel is in metres.
struct Joint {
    JointKind kind = JointKind::spin;
    Vec3 axis = Vec3::UnitY();  ///< In the node's own frame; unit length.
    bool rolls = false;         ///< It spins with ground speed.
    std::optional<std::array<double, 2>> range;
    std::map<std::string, double> states;
};

struct SocketRule {
    std::string socket;
    std::vector<std::string> aliases;  ///< Normalised; an earlier one wins.
    Vec3 fallback;                     ///< As shares of the bounds, from their lowest corner.
};

struct StateRule {
    std::string state;
    std::vector<std::string> aliases;
    std::vector<std::string> weak_aliases;
};

/// What one LOD aims for.
struct Tier {
    int id = 0;
    int texture_side = 0;
    double triangle_share = 1;  ///< Of the top tier's target.
    double error = 0;           ///< As a share of the bounding diagonal.
    double psnr_db = 27;        ///< The least that its picture may score.
    double worst_patch = 0.35;
    bool is_side_chosen = false;  ///< The user named `texture_side`, so it stands whatever the picture gains or loses.
    std::uint64_t max_bytes = 0;  ///< For its file; 0 for no budget.

    /// A LOD is shown until the model is half its tier across.
    [[nodiscard]] int size_px() const { return id / 2; }
};

/// Scores are stated to a tenth and a hundredth, and may be that much off the bounds.
inline bool meets(const AppearanceScore& score, const Tier& tier) {
    return score.psnr_db > tier.psnr_db - 0.1 && score.worst_patch < tier.worst_patch + 0.01;
}

/// Where `verify` fails. Shares are of the bounding diagonal, but for a part's, which is of its reach.
struct CheckLimits {
    double part_share = 0.02;
    double socket_share = 0.005;
    double angle_deg = 1.5;
    double motion_share = 0.001;
    double unsimplified_share = 0.0002;
};

/// Every table of the contract, as `shipshape.json` leaves it for one asset.
struct Conventions {
    std::map<std::string, Joint> part_words;
    std::vector<SocketRule> sockets;
    std::vector<StateRule> states;
    std::vector<Tier> tiers;  ///< From best to lightest.
    std::size_t max_triangles = 0;
    CheckLimits limits;

    // What the user has settled by name, which wins over the tables.
    std::map<std::string, std::optional<Joint>> part_by_node;  ///< Empty: not a part.
    std::map<std::string, std::string> node_by_socket;
    std::map<std::string, std::string> state_by_clip;  ///< Empty: in no pool.
};

Conventions default_conventions();

/// Null when there is no such tier.
const Tier* find_tier(const Conventions& conventions, int id);

/// Whether an id says that its unit moves procedurally, so that nobody looks for its clips.
bool has_rigid_suffix(std::string_view id);

}  // namespace shipshape
