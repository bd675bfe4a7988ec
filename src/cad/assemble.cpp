#include "cad/assemble.h"

#include <algorithm>

#include "base/text.h"
#include "cad/physics.h"
#include "contract/joint_json.h"
#include "contract/own_extras.h"
#include "contract/parts.h"
#include "contract/sockets.h"
#include "geometry/creases.h"
#include "geometry/solid.h"
#include "geometry/weld.h"
#include "gltf/material_json.h"
#include "image/srgb.h"
#include "platform/threads.h"

namespace shipshape::scad {
namespace {

constexpr double crease_deg = 30;

Material to_material(const std::string& name, const ColorGroup& group) {
    const Vec3 linear = group.srgb.unaryExpr(&linear_light);
    std::vector<double> color = tidy_list(linear);
    color.push_back(1);
    Json json{{"name", name},
              {"pbrMetallicRoughness",
               {{"baseColorFactor", color}, {"metallicFactor", group.metallic}, {"roughnessFactor", group.roughness}}}};
    if (!group.role.empty()) json["extras"]["shipshape"]["role"] = group.role;
    return read_material(Field(json, manifest_remedy), 0);
}

/// Along the axis that a face is nearest to facing. One at 45° goes the same way whatever floats make of it.
std::array<double, 2> box_projected(const Vec3& point, const Vec3& normal) {
    int axis = 0;
    normal.cwiseAbs().cwiseProduct(Vec3(1.001, 1.002, 1)).maxCoeff(&axis);
    if (axis == 1) return {point.x(), point.z()};
    return {axis == 0 ? point.z() : point.x(), -point.y()};
}

Primitive to_primitive(const Surface& solid, const Vec3& origin) {
    Primitive primitive{
        .attributes = {{{.width = 3}, "NORMAL"}, {{.width = 3}, "POSITION"}, {{.width = 2}, "TEXCOORD_0"}}};
    const auto add = [&](std::size_t attribute, const auto& values) {
        for (const double value : values) primitive.attributes[attribute].values.push_back(static_cast<float>(value));
    };
    const std::vector<Vec3> normals = corner_normals(solid, crease_deg);
    for (std::uint32_t corner = 0; corner < normals.size(); ++corner) {
        const Vec3& point = solid.points[solid.triangles[corner / 3][corner % 3]];
        add(0, normals[corner]);
        add(1, Vec3(point - origin));
        add(2, box_projected(point, solid.area_normal(corner / 3)));
        primitive.indices.push_back(corner);
    }
    weld(primitive);
    return primitive;
}

class Assembler {
public:
    Assembler(const Manifest& manifest, const Vehicle& vehicle) : manifest_(manifest), vehicle_(vehicle) {}

    /// Part `i` is node `i + 1`.
    Model run(Cache& cache, Problems& warnings) {
        const bool is_taken =
            manifest_.markers.contains(manifest_.name) ||
            std::ranges::find(manifest_.parts, manifest_.name, &PartSpec::name) != manifest_.parts.end();
        model_.nodes.push_back(fixed_node(manifest_.name + (is_taken ? " (vehicle)" : "")));
        model_.scenes.push_back({manifest_.name, {0}});
        model_.scene = 0;
        add_parts();
        const double size_m = diagonal(bounds_of(vehicle_.whole));
        std::vector<Json> hulls(manifest_.parts.size());
        parallel_for(hulls.size(), [&](std::size_t i) {
            const Surface& solid = vehicle_.bodies[i].solid;
            if (!solid.triangles.empty())
                hulls[i] =
                    measure_hulls(solid, manifest_.parts[i].hulls, origin_of(static_cast<int>(i)), size_m, cache);
        });
        for (int part = 0; part < std::ssize(hulls); ++part) {
            if (!hulls[part].empty()) set_own_extra(model_.nodes[part + 1].carried, "hulls", hulls[part]);
            if (const PartSpec& spec = manifest_.parts[part]; spec.hulls > 1 && hulls[part].size() == spec.hulls) {
                warnings.push_back(
                    {"", "hulls-used-up",
                     spec.name + " has used all " + counted(spec.hulls, "hull") + ", and some may span its hollows",
                     R"(raise its "hulls", or move thin fittings to a part with "hulls": 0)"});
            }
            add_mesh(part, warnings);
        }
        add_markers();
        Json mounts;
        for (const auto& [name, mount] : manifest_.mounts)
            mounts[name] = measure_mount(manifest_, vehicle_, name, cache, warnings);
        if (!mounts.is_null()) set_own_extra(model_.nodes[0].carried, "mounts", mounts);
        set_own_extra(model_.nodes[0].carried, "physics", measure_mass(manifest_, vehicle_));
        return std::move(model_);
    }

private:
    /// It says so, if its name would make it a part.
    static Node fixed_node(const std::string& name) {
        Node node{.name = name};
        if (joint_by_any_word(name, default_conventions())) set_own_extra(node.carried, "joint", false);
        return node;
    }

    /// No node of a part is turned, and a fixed one is where the pivot that carries it is.
    [[nodiscard]] Vec3 origin_of(int part) const {
        while (part >= 0 && !vehicle_.bodies[part].joint) part = manifest_.parts[part].parent;
        return part < 0 ? Vec3::Zero() : vehicle_.bodies[part].pivot;
    }

    void add_parts() {
        for (int part = 0; part < std::ssize(manifest_.parts); ++part) {
            const PartSpec& spec = manifest_.parts[part];
            Node& node = model_.nodes.emplace_back(fixed_node(spec.name));
            node.parent = spec.parent + 1;
            node.rest.translation = (origin_of(part) - origin_of(spec.parent)).unaryExpr(&tidy);
            if (const auto& joint = vehicle_.bodies[part].joint) set_own_extra(node.carried, "joint", to_extra(*joint));
        }
        for (int node = 1; node < std::ssize(model_.nodes); ++node)
            model_.nodes[model_.nodes[node].parent].children.push_back(node);
    }

    void add_mesh(int part, Problems& warnings) {
        const PartSpec& spec = manifest_.parts[part];
        const Surface& solid = vehicle_.bodies[part].solid;
        if (solid.triangles.empty()) return;
        if (!is_closed(solid)) {
            warnings.push_back({"", "open-edges", spec.name + " is not closed, so its mass and its hulls may be wrong",
                                "close the polyhedron or the imported mesh that it is made of"});
        }
        const auto group = manifest_.colors.find(spec.color);
        const auto [material, is_new] = materials_.try_emplace(spec.color, std::ssize(model_.materials));
        if (is_new)
            model_.materials.push_back(group == manifest_.colors.end() ? to_material("plain", {})
                                                                       : to_material(spec.color, group->second));
        Primitive primitive = to_primitive(solid, origin_of(part));
        primitive.material = material->second;
        const int holder =
            spec.joint ? add_node(model_, {.name = std::string(mesh_child_prefix) + spec.name}, part + 1) : part + 1;
        model_.nodes[holder].mesh = static_cast<int>(model_.meshes.size());
        model_.meshes.push_back({spec.name, {std::move(primitive)}});
    }

    void add_markers() {
        for (const auto& [name, marker] : manifest_.markers) {
            const Line line = marker_line(vehicle_, marker);
            // Its +Y stays as near to up as it can.
            const Vec3 level(line.direction.x(), 0, line.direction.z());
            const Quat heading(
                Eigen::AngleAxisd(level.norm() < 1e-9 ? 0 : std::atan2(level.x(), level.z()), Vec3::UnitY()));
            Node node = fixed_node(name);
            node.rest = {(line.origin - origin_of(marker.part)).unaryExpr(&tidy),
                         shortest_turn(heading * Vec3::UnitZ(), line.direction) * heading};
            set_own_extra(node.carried, "marker", true);
            add_node(model_, std::move(node), marker.part + 1);
        }
        const std::vector<Socket> sockets = find_sockets(model_, default_conventions(), {});
        if (manifest_.mounts.empty() || std::ranges::find(sockets, "muzzle", &Socket::name)->node >= 0) return;
        set_own_extra(std::ranges::find(model_.nodes, manifest_.mounts.begin()->second.muzzle, &Node::name)->carried,
                      "socket", "muzzle");
    }

    const Manifest& manifest_;
    const Vehicle& vehicle_;
    Model model_;
    std::map<std::string, int> materials_;
};

}  // namespace

Model assemble(const Manifest& manifest, const Vehicle& vehicle, Cache& cache, Problems& warnings) {
    return Assembler(manifest, vehicle).run(cache, warnings);
}

}  // namespace shipshape::scad
