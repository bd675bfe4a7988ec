#include "cad/vehicle.h"

#include <algorithm>

#include <fmt/format.h>

#include "geometry/solid.h"

namespace shipshape::scad {
namespace {

/// All that is to be drawn, each script once however many parts want it.
class ExportQueue {
public:
    void add(const std::string& subject, const std::string& call, const Variables& variables) {
        const std::string script = drawing_script(call, variables);
        if (places_.try_emplace(script, exports_.size()).second) exports_.push_back({subject, script});
    }

    void add(const std::string& subject, const Drawing& drawing) {
        if (!drawing.call.empty()) add(subject, drawing.call, drawing.variables);
    }

    void add_place(const std::string& subject, const Drawing& drawing) {
        if (!drawing.place.empty()) add("the place of " + subject, marker_call(drawing.place), drawing.variables);
    }

    void fill(OpenScad& openscad) { solids_ = openscad.draw(exports_); }

    [[nodiscard]] const Surface& solid(const std::string& call, const Variables& variables) const {
        return solids_[places_.at(drawing_script(call, variables))];
    }

    [[nodiscard]] Affine matrix(const std::string& subject, const Drawing& drawing) const {
        if (drawing.place.empty()) return Affine::Identity();
        const std::optional<Affine> found = read_markers(solid(marker_call(drawing.place), drawing.variables));
        if (!found) {
            fail(fmt::format("the place of {} is not one transform: it copies or changes its children, or draws more",
                             subject),
                 "give each copy a part of its own, and draw everything in calls");
        }
        return *found;
    }

private:
    std::map<std::string, std::size_t> places_;
    std::vector<Export> exports_;
    std::vector<Surface> solids_;
};

std::string subject_of(const PartSpec& part, const std::string& state = "") {
    return state.empty() ? "part " + part.name : fmt::format("part {} in state {}", part.name, state);
}

/// An axis of turning is not mirrored as a direction is, which makes a mirrored part's motion the mirrored one.
Joint in_vehicle(Joint joint, const Affine& frame) {
    const Vec3 along = frame.linear() * joint.axis;
    const bool slides = joint.kind == JointKind::slide;
    joint.axis = (slides || frame.linear().determinant() > 0 ? along : Vec3(-along)).normalized();
    if (!slides) return joint;
    if (joint.range) joint.range = {(*joint.range)[0] * along.norm(), (*joint.range)[1] * along.norm()};
    for (auto& [name, value] : joint.states) value *= along.norm();
    return joint;
}

}  // namespace

std::vector<Step> steps_of(const Manifest& sketch, const Expressions& expressions) {
    std::vector<Step> steps;
    const auto add = [&](const std::string& subject, const Drawing& drawing) {
        if (drawing.variables != sketch.variables) return;
        if (!drawing.call.empty()) steps.push_back({subject, drawing.call});
        if (!drawing.place.empty()) steps.push_back({"the place of " + subject, drawing.place + " cube()"});
    };
    for (const PartSpec& part : sketch.parts) {
        add(subject_of(part), part.rest);
        for (const auto& [state, drawing] : part.drawn_states) add(subject_of(part, state), drawing);
    }
    if (!sketch.whole.empty()) steps.push_back({"the whole vehicle", sketch.whole});
    for (const auto& [path, code] : expressions) {
        const std::size_t part = path.starts_with("parts[") ? std::stoul(path.substr(6)) : sketch.parts.size();
        steps.push_back(
            {part < sketch.parts.size() ? fmt::format("{} ({})", path, subject_of(sketch.parts[part])) : path, code,
             true, path});
    }
    return steps;
}

Vehicle export_vehicle(const Manifest& manifest, OpenScad& openscad) {
    ExportQueue orders;
    // The whole is slowest, so it is begun early: second, so that what is wrong with every export is said of a part.
    for (const PartSpec& part : manifest.parts) {
        orders.add(subject_of(part), part.rest);
        orders.add("the whole vehicle", manifest.whole, manifest.variables);
        orders.add_place(subject_of(part), part.rest);
        for (const auto& [state, drawing] : part.drawn_states) {
            orders.add(subject_of(part, state), drawing);
            orders.add_place(subject_of(part, state), drawing);
        }
    }
    orders.fill(openscad);

    Vehicle vehicle{Affine(manifest.unit_m * manifest.to_gltf_axes), std::vector<Body>(manifest.parts.size())};
    vehicle.whole = transformed(orders.solid(manifest.whole, manifest.variables), vehicle.from_cad);
    std::vector<Affine> places;
    places.reserve(manifest.parts.size());
    for (const PartSpec& part : manifest.parts) places.push_back(orders.matrix(subject_of(part), part.rest));
    const auto frame_of = [&](int part) {
        Affine frame = Affine::Identity();
        for (; part >= 0; part = manifest.parts[part].parent) frame = places[part] * frame;
        return Affine(vehicle.from_cad * frame);
    };
    for (int i = 0; i < std::ssize(manifest.parts); ++i) {
        const PartSpec& part = manifest.parts[i];
        Body& body = vehicle.bodies[i] = {.frame = frame_of(i), .pivot = frame_of(i) * part.pivot};
        if (!part.rest.call.empty())
            body.solid = transformed(orders.solid(part.rest.call, part.rest.variables), body.frame);
        if (part.joint) body.joint = in_vehicle(*part.joint, body.frame);
    }
    for (int i = 0; i < std::ssize(manifest.parts); ++i) {
        const PartSpec& part = manifest.parts[i];
        for (const auto& [state, drawing] : part.drawn_states) {
            const Affine frame = frame_of(part.parent) * orders.matrix(subject_of(part, state), drawing);
            vehicle.bodies[i].drawn_states[state] =
                drawing.call.empty() ? transformed(carried_solids(manifest, vehicle, i), frame * frame_of(i).inverse())
                                     : transformed(orders.solid(drawing.call, drawing.variables), frame);
        }
    }
    return vehicle;
}

Affine joint_motion(const Joint& joint, const Vec3& pivot, double amount) {
    if (joint.kind == JointKind::slide) return Affine(Eigen::Translation3d(amount * joint.axis));
    return Line{pivot, joint.axis}.turn(amount);
}

Surface carried_solids(const Manifest& manifest, const Vehicle& vehicle, int part) {
    Surface all;
    for (int i = 0; i < std::ssize(vehicle.bodies); ++i) {
        if (manifest.is_carried(i, part)) append_surface(all, vehicle.bodies[i].solid);
    }
    return all;
}

}  // namespace shipshape::scad
