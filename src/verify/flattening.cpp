#include "verify/flattening.h"

#include <map>

#include "edit/flatten.h"

namespace shipshape {
namespace {

/// Sums over triangles, which do not depend on how those are grouped into meshes.
struct TriangleSums {
    std::size_t triangles = 0;
    Vec3 corners = Vec3::Zero();
    Vec3 facing = Vec3::Zero();  ///< Of their areas along their normals, so that one turned over shows.
    double area = 0;
    double volume = 0;  ///< With its sign, which is all that shows a closed shape turned inside out.
};

/// Of what each anchor holds, and no anchor under it does; -1 is the scene.
std::map<int, TriangleSums> tally_by_anchor(const Model& model, const std::vector<bool>& is_anchor,
                                            const Vec3& middle) {
    const WorldPose rest = rest_world_pose(model);
    std::vector<int> anchors(model.nodes.size());
    std::map<int, TriangleSums> tallies;
    for (const int node : parents_first(model)) {
        const int parent = model.nodes[node].parent;
        anchors[node] = node < std::ssize(is_anchor) && is_anchor[node] ? node : parent < 0 ? -1 : anchors[parent];
        if (model.nodes[node].mesh < 0) continue;
        Surface surface;
        append_node(surface, model, rest, node);
        const double side = rest.world[node].linear().determinant() < 0 ? -1 : 1;
        TriangleSums& tally = tallies[anchors[node]];
        tally.triangles += surface.triangles.size();
        for (std::size_t i = 0; i < surface.triangles.size(); ++i) {
            for (const Vec3& corner : surface.corners(i)) tally.corners += corner;
            tally.facing += side * surface.area_normal(i);
            tally.volume += side * surface.area_normal(i).dot(surface.corners(i)[0] - middle);
            tally.area += surface.area_normal(i).norm();
        }
    }
    return tallies;
}

}  // namespace

void judge_flattening(const Master& plain, const Model& flat, const KeepList& keep, FileVerdict& verdict) {
    const Model& model = plain.model;
    const std::vector<bool> is_anchor = anchor_nodes(model, plain.unit, keep);
    const std::vector<bool> is_kept = kept_nodes(model, plain.unit, keep);
    const auto fail_at = [&](int node) {
        Findings(verdict, Producer::shipshape)
            .fail("mesh-missing",
                  "flattening has changed the triangles of " + (node < 0 ? "the scene" : node_label(model, node)),
                  "build it without --flatten");
    };
    // Merged vertices are rounded to floats again.
    const Box& bounds = plain.unit.bounds;
    const Vec3 middle = bounds.isEmpty() ? Vec3::Zero().eval() : bounds.center().eval();
    const double slack_m = 1e-5 * (plain.unit.size_m + middle.norm());
    std::map<int, TriangleSums> after = tally_by_anchor(flat, is_anchor, middle);
    for (const auto& [anchor, was] : tally_by_anchor(model, is_anchor, middle)) {
        const TriangleSums& is = after[anchor];
        const auto count = static_cast<double>(was.triangles);
        const double area_slack = (1e-3 * was.area) + (slack_m * (slack_m + std::sqrt(count * was.area)));
        if (is.triangles != was.triangles || (is.corners - was.corners).norm() > 3 * count * slack_m ||
            (is.facing - was.facing).norm() > area_slack || std::abs(is.area - was.area) > area_slack ||
            std::abs(is.volume - was.volume) > area_slack * plain.unit.size_m)
            fail_at(anchor);
    }
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        const auto own_triangles = [&](const Model& in) {
            return in.nodes[node].mesh < 0 ? 0 : triangle_count(in.meshes[in.nodes[node].mesh]);
        };
        if (is_kept[node] && own_triangles(model) != own_triangles(flat)) fail_at(node);
    }
}

std::optional<Master> run_checks_flattened(const Master& plain, const std::optional<KeepList>& keep,
                                           BuildOutput& output) {
    std::optional<Master> flat;
    if (keep) {
        flatten(flat.emplace(plain).model, plain.unit, *keep);
        judge_flattening(plain, flat->model, *keep, output.lods.front().verdict);
    }
    run_checks(flat ? *flat : plain, output);
    return flat;
}

}  // namespace shipshape
