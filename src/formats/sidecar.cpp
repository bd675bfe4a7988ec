#include "formats/sidecar.h"

#include <numeric>

#include "base/text.h"
#include "formats/sidecar_vehicle.h"

namespace shipshape {
namespace {

OrderedJson part_entry(const Model& model, const Part& part) {
    const Joint& joint = part.joint;
    OrderedJson entry{{"name", model.nodes[part.node].name},
                      {"node", part.node},
                      {"kind", joint_kind_names.at(static_cast<std::size_t>(joint.kind))},
                      {"origin", tidy_list(part.origin_in_model)},
                      {"axis", tidy_list(joint.axis)},
                      {"radius", tidy(part.radius_m)}};
    if (joint.rolls) entry["rolls"] = true;
    if (joint.range) entry["range"] = *joint.range;
    if (!joint.states.empty()) entry["states"] = joint.states;
    return entry;
}

OrderedJson socket_entry(const Model& model, const Socket& socket) {
    if (socket.node < 0) return {{"fallback", true}, {"origin", tidy_list(socket.origin_in_model)}};
    return {
        {"name", model.nodes[socket.node].name}, {"node", socket.node}, {"origin", tidy_list(socket.origin_in_model)}};
}

void add_grips(const Unit& unit, OrderedJson& sidecar) {
    const auto numbers_of = [](const Quat& turn) {
        OrderedJson numbers;
        // Adding zero takes the sign from a zero.
        for (const double value : turn.coeffs()) numbers.push_back((std::round(value * 1e5) / 1e5) + 0.0);
        return numbers;
    };
    for (const Palm& palm : unit.palms)
        sidecar["palms"][palm.socket] = {
            {"node", palm.node}, {"origin", tidy_list(palm.origin)}, {"rotation", numbers_of(palm.rotation)}};
    if (const auto& grip = unit.grip) {
        sidecar["grip"] = {{"origin", tidy_list(grip->origin)},
                           {"rotation", numbers_of(grip->rotation)},
                           {"tip", tidy_list(grip->tip)},
                           {"tipSocket", grip->tip_socket()}};
    }
}

void add_clips(const Model& model, const Unit& unit, const ClipLayout& layout, OrderedJson& sidecar) {
    OrderedJson pools = OrderedJson::object();
    OrderedJson others = OrderedJson::array();
    std::size_t shared = 0;
    for (std::size_t i = 0; i < model.clips.size(); ++i) {
        const Clip& clip = model.clips[i];
        const bool is_shared = layout.is_shared[i];
        const std::size_t index = is_shared ? shared++ : i - shared;
        const std::string& state = unit.clips[i].state;
        OrderedJson entry{{"name", clip.name},
                          {"index", index},
                          {"file", is_shared ? "animations" : "model"},
                          {"duration", tidy(duration_s(clip))}};
        if (const auto speed = unit.speeds_m_s[i]) entry["speed"] = tidy(*speed);
        if (const auto blow_s = unit.blows_s[i]) entry["hit"] = tidy(*blow_s);
        (state.empty() ? others : pools[state]).push_back(std::move(entry));
    }
    sidecar["clips"] = std::move(pools);
    sidecar["otherClips"] = std::move(others);
    if (shared == 0) return;
    for (const int node : layout.nodes)
        sidecar["animationNodes"].push_back(node < 0 ? OrderedJson() : OrderedJson(node));
}

}  // namespace

ClipLayout usual_clip_layout(const Model& model, bool embed_clips) {
    ClipLayout layout{.nodes = std::vector<int>(model.nodes.size())};
    std::iota(layout.nodes.begin(), layout.nodes.end(), 0);
    for (const Clip& clip : model.clips) layout.is_shared.push_back(!embed_clips && is_shared_clip(model, clip));
    return layout;
}

OrderedJson to_sidecar(const Model& model, const Unit& unit, const ClipLayout& layout) {
    const Box bounds = unit.bounds.isEmpty() ? Box(Vec3::Zero()) : unit.bounds;
    OrderedJson sidecar{{"format", "shipshape-unit"},
                        {"version", 1},
                        {"bounds", {{"min", tidy_list(bounds.min())}, {"max", tidy_list(bounds.max())}}},
                        {"parts", OrderedJson::array()},
                        {"sockets", OrderedJson::object()}};
    for (const Part& part : unit.parts) sidecar["parts"].push_back(part_entry(model, part));
    for (const Socket& socket : unit.sockets) sidecar["sockets"][socket.name] = socket_entry(model, socket);
    add_grips(unit, sidecar);
    add_clips(model, unit, layout, sidecar);
    sidecar["bones"] = OrderedJson::array();
    const std::vector<bool> is_bone = bone_flags(model);
    for (std::size_t node = 0; node < is_bone.size(); ++node) {
        if (is_bone[node]) sidecar["bones"].push_back({{"name", model.nodes[node].name}, {"node", node}});
    }
    add_vehicle_keys(model, sidecar);
    if (!unit.package.is_null()) sidecar["package"] = unit.package;
    return sidecar;
}

}  // namespace shipshape
