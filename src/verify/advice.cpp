#include "verify/advice.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/shell.h"
#include "base/text.h"
#include "contract/hubs.h"
#include "contract/joint_json.h"
#include "edit/extras.h"
#include "geometry/weld.h"
#include "image/image.h"

namespace shipshape {
namespace {

/// No unit is this tall in metres, and most are in centimetres.
constexpr double suspicious_size_m = 50;

constexpr double ground_tolerance = 0.02;
constexpr double center_tolerance = 0.25;

void advise_on_budgets(const Master& master, Problems& advice) {
    const std::size_t triangles = drawn_triangles(master.model);
    if (triangles > master.conventions.max_triangles) {
        advice.push_back({"", "many-triangles",
                          fmt::format("it has {} triangles, more than {}", grouped(triangles),
                                      grouped(master.conventions.max_triangles)),
                          "aim for 15,000 to 25,000 when you remesh; until then, build simplifies even the best LOD"});
    }
    const int side = master.conventions.tiers.front().texture_side;
    std::vector<std::string> large;
    for (const Image& image : master.model.images) {
        const ImageHeader header = read_image_header(image.bytes.view());
        if (std::max(header.width, header.height) > side)
            large.push_back(fmt::format("{} ({}×{})", image.label, header.width, header.height));
    }
    if (large.empty()) return;
    advice.push_back(
        {"", "large-textures", fmt::format("textures are larger than {}: {}", side, some_of(large)),
         fmt::format("bake them at {}, where you can judge the loss; until then, build scales them down", side)});
}

void advise_on_extras(const Model& model, Problems& advice) {
    constexpr std::size_t heavy_bytes = 4000;
    constexpr std::size_t most_named = 8;
    std::vector<std::pair<std::size_t, std::string>> heaviest;
    std::size_t total = 0;
    for (const auto& [key, bytes] : weigh_extras(model)) total += heaviest.emplace_back(bytes, key).first;
    if (total < heavy_bytes) return;
    std::ranges::sort(heaviest, std::greater());
    std::vector<std::string> sizes;
    Json keys;
    for (const auto& [bytes, key] : heaviest) {
        if (!keys.empty() && (20 * bytes < total || keys.size() == most_named)) break;
        sizes.push_back(fmt::format("{} ({})", key, byte_size(bytes)));
        keys.push_back(key);
    }
    advice.push_back(
        {"", "heavy-extras",
         fmt::format("its extras add {} to every LOD, most of it in {}", byte_size(total), fmt::join(sizes, ", ")),
         R"(if your game does not read them, add to shipshape.json: "dropExtras": )" + to_json_text(keys)});
}

void advise_on_placement(const Box& bounds, Problems& advice) {
    if (bounds.isEmpty()) return;
    const Vec3 size = bounds.sizes();
    if (std::abs(bounds.min().y()) > ground_tolerance * size.maxCoeff()) {
        advice.push_back({"", "off-ground",
                          fmt::format("its lowest point is {:.3g} m {} the ground", std::abs(bounds.min().y()),
                                      bounds.min().y() > 0 ? "above" : "below"),
                          R"(add to shipshape.json: "ground": true)"});
    }
    const double off_m = std::hypot(bounds.center().x(), bounds.center().z());
    if (off_m > center_tolerance * std::max(size.x(), size.z())) {
        advice.push_back({"", "off-centre", fmt::format("its centre is {:.3g} m from the origin", off_m),
                          R"(add to shipshape.json: "ground": true)"});
    }
    if (size.maxCoeff() > suspicious_size_m) {
        advice.push_back({"", "centimetres",
                          fmt::format("it is {:.0f} m across, which suggests centimetres", size.maxCoeff()),
                          fmt::format(R"(add to shipshape.json: "height": {:.3g})", size.y() / 100)});
    }
}

void advise_on_edges(const Model& model, Problems& advice) {
    std::size_t open = 0;
    std::size_t crowded = 0;
    std::vector<std::string> meshes;
    for (std::size_t index = 0; index < model.meshes.size(); ++index) {
        Stream positions{.width = 3};
        std::vector<std::uint32_t> indices;
        for (const Primitive& primitive : model.meshes[index].primitives) {
            if (primitive.topology != Topology::triangles) continue;
            for (const std::uint32_t vertex : primitive.indices)
                indices.push_back(static_cast<std::uint32_t>(positions.count()) + vertex);
            positions.values.insert(positions.values.end(), primitive.positions().values.begin(),
                                    primitive.positions().values.end());
        }
        const std::size_t before = open + crowded;
        for (const EdgeUse& edge : edge_uses(mapped(indices, classify_vertices(positions).of_vertex))) {
            open += edge.triangles == 1 ? 1 : 0;
            crowded += edge.triangles > 2 ? 1 : 0;
        }
        if (open + crowded > before) meshes.push_back(mesh_label(model, index));
    }
    if (meshes.empty()) return;
    advice.push_back(
        {"", "open-edges",
         fmt::format("it has {} and {}, in {}", counted(open, "open edge"), counted(crowded, "non-manifold edge"),
                     some_of(meshes)),
         "merge by distance and fill the holes, unless they are meant; they let light in and hinder simplification"});
}

void advise_on_clips(const Master& master, const std::string& id, Problems& advice) {
    const Model& model = master.model;
    const std::vector<ClipAssignment>& assignments = master.unit.clips;
    std::vector<std::string> missing;
    for (const char* state : {"idle", "walk", "attack", "death"}) {
        if (std::ranges::find(assignments, state, &ClipAssignment::state) == assignments.end())
            missing.emplace_back(state);
    }
    if (!model.skins.empty() && !has_rigid_suffix(id) && !missing.empty()) {
        advice.push_back(
            {"", "missing-clips", "it has no clip for " + some_of(missing),
             fmt::format(R"(put the state in a clip's name, or add to shipshape.json: "clips": {{ "NAME": "{}" }})",
                         missing.front())});
    }
}

void advise_on_likely_parts(const Master& master, Problems& advice) {
    for (const LikelyPart& likely : find_likely_parts(master.model, master.conventions, master.unit.parts)) {
        const std::string& name = master.model.nodes[likely.node].name;
        advice.push_back({"", "likely-part",
                          name + " looks like a moving part, but its first word does not make it one",
                          fmt::format(R"(add to shipshape.json: "parts": {{ {}: {} }})", json_string(name),
                                      joint_text(with_fitted_axis(master.model, likely.node, likely.joint)))});
    }
}

}  // namespace

Problems loaded_pivot_advice(const Master& master, const std::string& path) {
    std::vector<std::string> names;
    names.reserve(master.loaded_pivots.size());
    for (const int node : master.loaded_pivots) names.push_back(node_label(master.model, node));
    if (names.empty()) return {};
    return {{"", "source-mesh-on-pivot",
             some_of(names) + (names.size() == 1 ? " holds its own mesh" : " hold their own meshes") +
                 ", which is safe with shipshape build but not with other optimisers",
             "shipshape pivot " + shell_word(path) + " -o pivots.glb"}};
}

Problems authoring_advice(const Master& master, const std::string& id, const std::string& path) {
    Problems advice = loaded_pivot_advice(master, path);
    advise_on_likely_parts(master, advice);
    advise_on_clips(master, id, advice);
    advise_on_budgets(master, advice);
    advise_on_extras(master.model, advice);
    advise_on_placement(master.unit.bounds, advice);
    advise_on_edges(master.model, advice);
    return advice;
}

}  // namespace shipshape
