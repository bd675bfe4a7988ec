#include "cad/manifest.h"

#include <algorithm>
#include <set>

#include <Eigen/Eigenvalues>
#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "cad/script.h"
#include "contract/parts.h"
#include "net/url.h"

namespace shipshape::scad {
namespace {

constexpr std::size_t most_parts = 1000;

std::optional<Vec3> named_axis(std::string name) {
    const double sign = name.starts_with('-') ? -1 : 1;
    if (name.starts_with('-') || name.starts_with('+')) name.erase(0, 1);
    if (name.size() != 1 || name[0] < 'X' || name[0] > 'Z') return std::nullopt;
    return Vec3(sign * Vec3::Unit(name[0] - 'X'));
}

std::string read_code(const Field& field, Code kind) {
    if (!field) return "";
    const std::string flaw = flaw_in(field.text(), kind);
    if (!flaw.empty()) field.refuse(flaw);
    return field.text();
}

Variables read_variables(const Field& field, Variables variables) {
    for (const auto& [name, value] : field.members()) {
        if (!is_variable_name(name)) value.refuse("is not the name of a SCAD variable");
        variables[name] = value.json().is_string() ? read_code(value, Code::expression) : to_json_text(value.json());
    }
    return variables;
}

Input read_input(const Field& field) {
    if (field.json().is_string()) {
        if (is_http_url(field.text())) field.refuse(R"(is a URL, which must be pinned: { "url": …, "sha256": … })");
        return {field.text()};
    }
    field.allow_only({"path", "url", "sha256", "as"});
    const Input input{field["path"].text_or(""), field["url"].text_or(""), lower_case(field["sha256"].text_or("")),
                      field["as"].text_or("")};
    if (input.path.empty() == input.url.empty()) field.refuse("must have either a path or a url");
    if (!input.url.empty() && !is_http_url(input.url)) field["url"].refuse("must begin with https:// or http://");
    const bool is_hash =
        input.sha256.size() == 64 && input.sha256.find_first_not_of("0123456789abcdef") == std::string::npos;
    if (!is_hash && (field["sha256"] || !input.url.empty()))
        field["sha256"].refuse("must be the 64 digits that sha256sum prints");
    if (input.as.starts_with('/')) field["as"].refuse("must be a relative path");
    return input;
}

Mat3 read_axes(const Field& root) {
    const auto axis = [&](const char* key, const char* usual) {
        std::string name = root[key].text_or(usual);
        if (!name.empty()) name.back() = static_cast<char>(std::toupper(static_cast<unsigned char>(name.back())));
        const std::optional<Vec3> found = named_axis(name);
        if (!found) root[key].refuse("must be +X, -X, +Y, -Y, +Z or -Z");
        return *found;
    };
    const Vec3 up = axis("up", "+Z");
    const Vec3 forward = axis("forward", "-Y");
    if (up.dot(forward) != 0) root["forward"].refuse("must be given, and be another axis than up");
    Mat3 axes;
    axes << up.cross(forward).transpose(), up.transpose(), forward.transpose();
    return axes;
}

class Reader {
public:
    /// With `wanted`, expressions are listed there, and stand for ones.
    Reader(const Values& values, Expressions* wanted) : values_(values), wanted_(wanted) {}

    Manifest read(const Json& document) {
        const Field root(document, manifest_remedy);
        if (!document.is_object()) root.refuse("must be an object");
        if (root["version"].whole_or(1) != 1) root["version"].refuse("is newer than this release of Shipshape reads");
        root.allow_only({"$schema", "version", "name", "source", "includes", "units", "up", "forward", "variables",
                         "whole", "colors", "parts", "markers", "mounts", "mass"});
        manifest_.name = root["name"].text_or("");
        if (manifest_.name.starts_with('.') || manifest_.name.find_first_of(std::string("/\0", 2)) != std::string::npos)
            root["name"].refuse("must be a plain file name");
        manifest_.source = read_input(root["source"]);
        for (const Field& include : root["includes"].items()) manifest_.includes.push_back(read_input(include));
        manifest_.unit_m =
            std::array{0.001, 0.01, 1.0, 0.0254, 0.3048}[root["units"].choice({"mm", "cm", "m", "in", "ft"})];
        manifest_.to_gltf_axes = read_axes(root);
        manifest_.variables = read_variables(root["variables"], {});
        manifest_.whole = read_code(root["whole"], Code::statement);
        for (const auto& [name, field] : root["colors"].members()) manifest_.colors[name] = read_color(field);
        read_parts(root["parts"]);
        for (const auto& [name, field] : root["markers"].members()) manifest_.markers[name] = read_marker(name, field);
        for (const auto& [name, field] : root["mounts"].members()) manifest_.mounts[name] = read_mount(field);
        read_mass(root["mass"]);
        return std::move(manifest_);
    }

private:
    /// Says nothing while expressions have no values yet.
    void require(bool holds, const Field& field, const std::string& complaint) const {
        if (!holds && wanted_ == nullptr) field.refuse(complaint);
    }

    void flatten(const Field& field, std::vector<double>& numbers) {
        if (field.json().is_array()) {
            for (const Field& item : field.items()) flatten(item, numbers);
        } else if (!field.json().is_string()) {
            numbers.push_back(field.number());
        } else if (wanted_ != nullptr) {
            (*wanted_)[field.path()] = read_code(field, Code::expression);
        } else {
            numbers.insert(numbers.end(), values_.at(field.path()).begin(), values_.at(field.path()).end());
        }
    }

    std::vector<double> numbers(const Field& field, std::size_t count) {
        std::vector<double> all;
        flatten(field, all);
        require(all.size() == count, field, fmt::format("must be {}, and is {}", counted(count, "number"), all.size()));
        require(std::ranges::all_of(all, [](double value) { return std::abs(value) < limits::magnitude; }), field,
                "is too large");
        all.resize(count, 1);
        return all;
    }

    double number(const Field& field) { return numbers(field, 1)[0]; }
    Vec3 point(const Field& field) { return field ? Vec3(numbers(field, 3).data()) : Vec3::Zero(); }

    double within(const Field& field, double absent, double low, double high) {
        const double value = field ? number(field) : absent;
        require(value >= low && value <= high, field,
                fmt::format("must be from {} to {}, and is {}", low, high, value));
        return value;
    }

    std::optional<double> positive(const Field& field) {
        if (!field) return std::nullopt;
        const double value = number(field);
        require(value > 0, field, fmt::format("must be more than 0, and is {}", value));
        return value;
    }

    Vec3 direction(const Field& field) {
        if (const std::optional<Vec3> axis = field.json().is_string() ? named_axis(field.text()) : std::nullopt)
            return *axis;
        const Vec3 vector(numbers(field, 3).data());
        require(std::isnormal(vector.norm()), field, "must have a length");
        return vector.normalized();
    }

    ColorGroup read_color(const Field& field) {
        field.allow_only({"color", "metallic", "roughness", "density", "role"});
        ColorGroup group{.metallic = within(field["metallic"], 0, 0, 1),
                         .roughness = within(field["roughness"], 0.8, 0, 1),
                         .density = positive(field["density"]),
                         .role = field["role"].text_or("")};
        if (!field["color"]) return group;
        const std::string text = lower_case(field["color"].text());
        if (text.size() != 7 || text[0] != '#' || text.find_first_not_of("0123456789abcdef", 1) != std::string::npos)
            field["color"].refuse("must be #rrggbb");
        for (int i = 0; i < 3; ++i) group.srgb[i] = std::stoi(text.substr(1 + (2 * i), 2), nullptr, 16) / 255.0;
        return group;
    }

    void read_joint(const Field& field, PartSpec& part) {
        field.allow_only({"kind", "pivot", "axis", "range", "rolls", "states"});
        Joint& joint = part.joint.emplace();
        joint.kind = static_cast<JointKind>(field["kind"].choice({joint_kind_names.begin(), joint_kind_names.end()}));
        joint.axis = direction(field["axis"]);
        const bool is_wheel = joint_by_name(part.name, default_conventions()).value_or(Joint()).rolls;
        joint.rolls = field["rolls"].flag_or(is_wheel && joint.kind == JointKind::spin);
        part.pivot = point(field["pivot"]);
        if (field["range"]) {
            const std::vector<double> range = numbers(field["range"], 2);
            require(range[0] <= 0 && range[1] >= 0, field["range"],
                    fmt::format("must run from at most 0, which is rest, to at least 0, and is {} to {}", range[0],
                                range[1]));
            joint.range = {range[0], range[1]};
        }
        for (const auto& [name, state] : field["states"].members()) {
            const bool is_drawn = state.json().is_object();
            if (is_drawn) state.allow_only({"value", "call", "place", "variables"});
            const double value = joint.states[name] = number(is_drawn ? state["value"] : state);
            if (const auto& range = joint.range) {
                require(value >= (*range)[0] && value <= (*range)[1], state,
                        fmt::format("is {}, outside the range of {} to {}", value, (*range)[0], (*range)[1]));
            }
            if (!is_drawn || state.json().size() == 1) continue;
            part.drawn_states[name] = {state["call"] ? read_code(state["call"], Code::statement) : part.rest.call,
                                       state["place"] ? read_code(state["place"], Code::prefix) : part.rest.place,
                                       read_variables(state["variables"], manifest_.variables)};
            if (state["call"] && part.rest.call.empty())
                state["call"].refuse("draws a part that has no call of its own");
        }
    }

    [[nodiscard]] int part_named(const Field& field) const {
        if (!field) return -1;
        std::vector<std::string_view> names;
        names.reserve(manifest_.parts.size());
        for (const PartSpec& part : manifest_.parts) names.push_back(part.name);
        return static_cast<int>(field.choice(names));
    }

    void claim(const std::string& name, const Field& field) {
        if (name.empty() || name.starts_with(mesh_child_prefix))
            field.refuse("must be a name, and not begin with geo_");
        if (!node_names_.insert(name).second) field.refuse("is the name of another part or marker");
    }

    void read_part(const Field& field, const std::vector<std::string_view>& colors, PartSpec& part) {
        part.rest = {read_code(field["call"], Code::statement), read_code(field["place"], Code::prefix),
                     manifest_.variables};
        if (field["color"]) part.color = colors[field["color"].choice(colors)];
        if (field["joint"]) read_joint(field["joint"], part);
        const double hulls =
            within(field["hulls"], part.joint && part.joint->kind == JointKind::spin ? 1 : 32, 0, 1024);
        part.hulls = static_cast<std::size_t>(std::clamp(hulls, 0.0, 1024.0));
        part.density = positive(field["density"]);
    }

    void read_parts(const Field& list) {
        if (list.size() == 0 || list.size() > most_parts)
            list.refuse(fmt::format("must have from 1 to {} parts", most_parts));
        std::vector<std::string_view> colors;
        colors.reserve(manifest_.colors.size());
        for (const auto& [name, group] : manifest_.colors) colors.push_back(name);
        for (const Field& field : list.items()) {
            field.allow_only({"name", "call", "color", "parent", "place", "joint", "hulls", "density"});
            PartSpec& part = manifest_.parts.emplace_back(field["name"].text());
            claim(part.name, field["name"]);
            try {
                read_part(field, colors, part);
            } catch (const Error& error) {
                fail(fmt::format("part {}: {}", part.name, error.problem().message), error.problem().remedy);
            }
        }
        for (int i = 0; i < std::ssize(manifest_.parts); ++i) {
            const int parent = part_named(list.item(i)["parent"]);
            if (manifest_.is_carried(parent, i)) list.item(i)["parent"].refuse("makes the part carry itself");
            manifest_.parts[i].parent = parent;
        }
        if (std::ranges::all_of(manifest_.parts, [](const PartSpec& part) { return part.rest.call.empty(); }))
            list.refuse("must have a part with a call");
    }

    MarkerSpec read_marker(const std::string& name, const Field& field) {
        claim(name, field);
        field.allow_only({"part", "at", "forward"});
        MarkerSpec marker{part_named(field["part"]), point(field["at"])};
        if (field["forward"]) marker.forward = direction(field["forward"]);
        return marker;
    }

    MountSpec read_mount(const Field& field) {
        field.allow_only({"traverse", "elevate", "muzzle"});
        const MountSpec mount{part_named(field["traverse"]), part_named(field["elevate"]), field["muzzle"].text()};
        const auto marker = manifest_.markers.find(mount.muzzle);
        if (marker == manifest_.markers.end()) field["muzzle"].refuse("must name a marker");
        if (mount.traverse == mount.elevate) field.refuse("must name a part to traverse, another to elevate, or both");
        // From the muzzle down to the hull, the mount's joints must be the first that are met.
        int part = marker->second.part;
        for (const auto& [key, wanted] : {std::pair{"elevate", mount.elevate}, std::pair{"traverse", mount.traverse}}) {
            if (wanted < 0) continue;
            while (part >= 0 && !manifest_.parts[part].joint) part = manifest_.parts[part].parent;
            if (part != wanted || manifest_.parts[part].joint.value_or(Joint()).kind == JointKind::slide)
                field[key].refuse("must be a part that turns and carries the muzzle, with no other joint between");
            part = manifest_.parts[part].parent;
        }
        return mount;
    }

    void read_mass(const Field& field) {
        field.allow_only({"kg", "center", "inertia", "density"});
        MassRecord& mass = manifest_.mass;
        mass.kg = positive(field["kg"]);
        mass.density = positive(field["density"]).value_or(mass.density);
        if (field["center"]) mass.center = point(field["center"]);
        const Field inertia = field["inertia"];
        if (!inertia) return;
        if (!mass.kg) inertia.refuse("needs kg beside it");
        std::vector<double> given;
        flatten(inertia, given);
        const Mat3 tensor = given.size() == 3 ? Mat3(point(inertia).asDiagonal()) : Mat3(numbers(inertia, 9).data());
        Eigen::SelfAdjointEigenSolver<Mat3> solver;
        const Vec3 moments = solver.computeDirect(tensor).eigenvalues();
        require(tensor.isApprox(tensor.transpose(), 1e-6) && moments[0] > 0 &&
                    moments[2] <= 1.001 * (moments[0] + moments[1]),
                inertia, "is that of no body: it must be symmetric, with no moment above the sum of the other two");
        mass.inertia = tensor;
    }

    const Values& values_;
    Expressions* wanted_;
    Manifest manifest_;
    std::set<std::string> node_names_;
};

}  // namespace

bool Manifest::is_carried(int part, int ancestor) const {
    while (part >= 0 && part != ancestor) part = parts[part].parent;
    return part >= 0;
}

Manifest sketch_manifest(const Json& document, Expressions& expressions) {
    return Reader({}, &expressions).read(document);
}

Manifest read_manifest(const Json& document, const Values& values) {
    return Reader(values, nullptr).read(document);
}

}  // namespace shipshape::scad
