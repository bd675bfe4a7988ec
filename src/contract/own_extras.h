#pragma once

#include "base/json.h"
#include "model/mesh.h"

/// `extras.shipshape` holds the facts that a name cannot carry.
namespace shipshape {

/// Null when there are none.
inline Json own_extras(const Carried& carried) {
    if (carried.extras.find("\"shipshape\"") == std::string::npos) return {};
    const Json extras = from_json_text(carried.extras);
    return extras.contains("shipshape") ? extras["shipshape"] : Json();
}

/// Null when it is not there.
inline Json own_extra(const Carried& carried, const std::string& key) {
    const Json own = own_extras(carried);
    return own.contains(key) ? own[key] : Json();
}

/// Returns false, changing nothing, when the extras are not an object and so have no room for it.
inline bool set_own_extra(Carried& carried, const std::string& key, Json value) {
    Json extras = from_json_text(carried.extras.empty() ? "{}" : carried.extras);
    if (!extras.is_object() || !extras.value("shipshape", Json::object()).is_object()) return false;
    extras["shipshape"][key] = std::move(value);
    carried.extras = to_json_text(extras);
    return true;
}

}  // namespace shipshape
