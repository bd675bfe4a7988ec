#include "contract/conventions.h"

#include <algorithm>
#include <span>

#include "contract/game_defaults.h"

namespace shipshape {
namespace {

std::vector<std::string> joined(std::span<const char* const> first, std::span<const char* const> second) {
    std::vector<std::string> all(first.begin(), first.end());
    all.insert(all.end(), second.begin(), second.end());
    return all;
}

}  // namespace

Conventions default_conventions() {
    Conventions conventions;
    conventions.part_words = {
        {"rotor", {JointKind::spin, Vec3::UnitY()}},     {"prop", {JointKind::spin, Vec3::UnitZ()}},
        {"propeller", {JointKind::spin, Vec3::UnitZ()}}, {"wheel", {JointKind::spin, Vec3::UnitX(), true}},
        {"arm", {JointKind::hinge, Vec3::UnitX()}},      {"beam", {JointKind::hinge, Vec3::UnitX()}},
    };
    // A unit faces +Z, so its right hand is toward -X.
    conventions.sockets = {
        {"muzzle", {"muzzle", "muzzleflash", "barreltip", "guntip", "weapontip"}, {0.5, 0.6, 1}},
        {"weapon_tip", {"weapontip", "swordtip", "bladetip", "stafftip", "tipweapon"}, {0.15, 0.6, 1}},
        {"hand_r",
         {"handr", "righthand", "mixamorigrighthand", "mixamorighthand", "handright", "rhand", "handslotr", "palmr"},
         {0.15, 0.5, 0.7}},
        {"torso",
         joined(game_defaults::torso_aliases,
                std::array{"spine2", "spine02", "chest", "uppertorso", "spine1", "spine", "torso"}),
         {0.5, 0.65, 0.5}},
    };
    conventions.states = {
        {"idle", joined(std::array{"idle"}, game_defaults::idle_aliases), {}},
        {"walk",
         {"walk", "walking", "walkcycle", "move", "moving"},
         {"baselayer", "unrealtake", "unreal", "run", "gallop", "forward"}},
        {"run", {"run", "running", "sprint", "gallop"}, {}},
        {"attack",
         {"attack", "attacking", "hit", "swing", "strike"},
         {"punch", "kick", "shoot", "slash", "stab", "throw"}},
        {"death", {"death", "die", "dying", "dead"}, {}},
        {"gather", joined(std::array{"gather", "harvest", "spellcast"}, game_defaults::gather_aliases), {"mage"}},
        {"hop", {"jump", "leap"}, {}},
    };
    for (const std::string n : {"1", "2", "3"}) {
        conventions.states.push_back({"special_" + n, {"special" + n, "ability" + n, "spell" + n, "cast" + n}, {}});
    }
    conventions.tiers = {{1024, 1024, 1, 0.005}, {512, 512, 0.5, 0.01}, {256, 256, 0.25, 0.02}, {128, 128, 0.1, 0.04}};
    conventions.max_triangles = 35'000;
    return conventions;
}

const Tier* find_tier(const Conventions& conventions, int id) {
    const auto found = std::ranges::find(conventions.tiers, id, &Tier::id);
    return found == conventions.tiers.end() ? nullptr : &*found;
}

bool has_rigid_suffix(std::string_view id) {
    return std::ranges::any_of(game_defaults::rigid_suffixes, [&](const char* suffix) { return id.ends_with(suffix); });
}

}  // namespace shipshape
