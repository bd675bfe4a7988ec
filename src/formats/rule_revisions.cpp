#include "formats/rule_revisions.h"

namespace shipshape {
namespace {

void erase_runs(Json& current, Json& older) {
    Json& pools = current["clips"];
    if (pools == older["clips"] || !older["otherClips"].is_array()) return;
    // A lone sprint is the walk now, and was nothing.
    for (const char* state : {"run", "walk"}) {
        if (!pools.contains(state) || older["clips"].contains(state)) continue;
        for (Json run : pools[state]) {
            run.erase("speed");
            std::erase(older["otherClips"].get_ref<Json::array_t&>(), run);
        }
        pools.erase(state);
    }
}

void erase_rig_sockets(Json& current, Json& older) {
    for (const char* name : {"hand_r", "torso"}) {
        const Json::json_pointer socket("/sockets/" + std::string(name));
        if (current.contains(socket / "node") && older.contains(socket / "fallback")) current[socket] = older[socket];
    }
}

void erase_walk_speeds(Json& current, Json& older) {
    const Json::json_pointer walks("/clips/walk");
    if (!current.contains(walks) || !older.contains(walks) || current[walks] == older[walks]) return;
    for (Json* sidecar : {&current, &older}) {
        for (Json& walk : (*sidecar)[walks]) {
            if (walk.is_object()) walk.erase("speed");
        }
    }
}

void erase_hidden_bounds(Json& current, Json& older) {
    const auto encloses = [&](const std::string& corner, double sign) {
        for (const char* axis : {"/0", "/1", "/2"}) {
            const Json::json_pointer at("/bounds/" + corner + axis);
            if (!older.contains(at) || !older[at].is_number() ||
                sign * (older[at].get<double>() - current[at].get<double>()) < 0)
                return false;
        }
        return true;
    };
    if (current["bounds"] == older["bounds"] || !encloses("min", -1) || !encloses("max", 1)) return;
    current["bounds"] = older["bounds"];
    // Fallback sockets are placed by the bounds.
    for (const auto& socket : current["sockets"].items()) {
        const Json::json_pointer old = Json::json_pointer("/sockets") / socket.key();
        if (socket.value().contains("fallback") && older.contains(old / "fallback")) socket.value() = older[old];
    }
}

void erase_grips(Json& current, Json& older) {
    for (const char* key : {"palms", "grip"}) {
        if (!older.contains(key)) current.erase(key);
    }
}

void erase_blows(Json& current, Json& older) {
    const Json::json_pointer attacks("/clips/attack");
    if (!current.contains(attacks) || !older.contains(attacks) || current[attacks] == older[attacks]) return;
    for (Json& attack : current[attacks]) attack.erase("hit");
}

constexpr std::array<RuleRevision, 6> revisions{{{2, "an attack says when its blow lands", erase_blows},
                                                 {2, "a run has a state of its own", erase_runs},
                                                 {2, "more rigs have their hand and torso found", erase_rig_sockets},
                                                 {2, "a walk's speed is checked against its ankles", erase_walk_speeds},
                                                 {2, "hidden nodes are left out of the bounds", erase_hidden_bounds},
                                                 {2, "palms and grips are found, for weapons", erase_grips}}};

}  // namespace

std::span<const RuleRevision> rule_revisions() {
    return revisions;
}

int current_rule_revision() {
    return revisions.back().revision;
}

}  // namespace shipshape
