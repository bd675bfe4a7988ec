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

constexpr std::array<RuleRevision, 3> revisions{
    {{2, "a run has a state of its own", erase_runs},
     {2, "more rigs have their hand and torso found", erase_rig_sockets},
     {2, "a walk's speed is checked against its ankles", erase_walk_speeds}}};

}  // namespace

std::span<const RuleRevision> rule_revisions() {
    return revisions;
}

int current_rule_revision() {
    return revisions.back().revision;
}

}  // namespace shipshape
