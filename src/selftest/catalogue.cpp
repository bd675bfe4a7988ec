#include "selftest/catalogue.h"

#include <algorithm>

#include "edit/clip_file.h"
#include "model/pose.h"
#include "selftest/sample_model.h"

namespace shipshape::selftest {
namespace {

using SelfTests = std::vector<SelfTest>;

/// Limits are written out here, and not read from the conventions, so that a change to one is caught.
SelfTest at_limit(std::string name, std::string rule, double limit,
                  const std::function<void(TestFiles&, double)>& spoil, VerifyMode mode = VerifyMode::usual) {
    return {std::move(name), std::move(rule), [=](TestFiles& t) { spoil(t, 1.05 * limit); },
            [=](TestFiles& t) { spoil(t, 0.95 * limit); }, mode};
}

Quat tilt(double angle_deg) {
    return Quat(Eigen::AngleAxisd(radians(angle_deg), Vec3::UnitZ()));
}

/// Undoes an empty pivot node.
void load_pivot(Model& model, const std::string& part) {
    std::swap(node_of(model, part).mesh, node_of(model, "geo_" + part).mesh);
}

/// As a quantiser does: centres the arm's vertices, and puts the offset on the node that holds them.
void quantise_arm(Model& model, const std::string& holder) {
    const Vec3 center(0, 0.5, 0);
    shift(mesh_of(model, holder), -center);
    node_of(model, holder).rest.translation += center;
}

SelfTests source_tests() {
    const auto in_both = [](const std::function<void(Model&, double)>& spoil) {
        return [=](TestFiles& t, double amount) {
            spoil(t.source, amount);
            t.copy = t.source;
        };
    };
    return {
        at_limit("origin off hub", "off-hub", 0.02,
                 in_both([](Model& m, double off) { shift(mesh_of(m, "geo_rotor_top"), {off, 0, 0}); })),
        at_limit("tilted axis", "off-axis", 1.5,
                 in_both([](Model& m, double deg) { node_of(m, "geo_rotor_top").rest.rotation = tilt(deg); })),
        {"child named like its part, in the source", "turns-twice",
         [](TestFiles& t) {
             add_node(t.source, {.name = "rotor_top.001"}, index_of(t.source, "rotor_top"));
             t.copy = t.source;
         }},
        {"rotor with no clear axis",
         "no-clear-axis",
         [](TestFiles& t) {
             Primitive& blades = mesh_of(t.source, "geo_rotor_top").primitives.front();
             blades.indices.resize(blades.indices.size() * 3 / 4);
             for (std::size_t v = 0; v < 8; ++v) blades.attributes.front().at(v)[1] += 0.5F;
             t.copy = t.source;
         },
         {},
         VerifyMode::strict},
        {"rotor with several axes",
         "axis-chosen",
         [](TestFiles& t) {
             mesh_of(t.source, "geo_rotor_top") = mesh_of(t.source, "hull");
             node_of(t.source, "geo_rotor_top").rest = {{0, -0.5, 0}, Quat::Identity(), {1, 1, 0.5}};
             t.copy = t.source;
         },
         {},
         VerifyMode::strict},
        {"mesh on the source's pivot",
         "source-mesh-on-pivot",
         [](TestFiles& t) {
             load_pivot(t.source, "arm_throw");
             node_of(t.source, "geo_arm_throw").name = node_of(t.copy, "geo_arm_throw").name = "grip";
             add_node(t.copy, {.mesh = std::exchange(node_of(t.copy, "grip").mesh, -1)}, index_of(t.copy, "arm_throw"));
         },
         {},
         VerifyMode::strict},
    };
}

SelfTests part_tests() {
    return {
        {"mesh on the pivot",
         "mesh-on-pivot",
         [](TestFiles& t) { load_pivot(t.copy, "arm_throw"); },
         {},
         VerifyMode::usual,
         "mesh-missing"},
        {"pivot moved by quantisation", "pivot-moved",
         [](TestFiles& t) {
             load_pivot(t.copy, "arm_throw");
             node_of(t.copy, "geo_arm_throw").name.clear();
             quantise_arm(t.copy, "arm_throw");
         },
         [](TestFiles& t) { quantise_arm(t.copy, "geo_arm_throw"); }, VerifyMode::usual, "mesh-on-pivot"},
        at_limit("pivot moved", "pivot-moved", 0.02,
                 [](TestFiles& t, double off) { node_of(t.copy, "arm_throw").rest.translation.y() += off; }),
        at_limit("pivot moved through its parent", "pivot-moved", 0.02,
                 [](TestFiles& t, double off) { node_of(t.copy, "mast").rest.translation.x() += off; }),
        at_limit("pivot tilted", "pivot-tilted", 1.5,
                 [](TestFiles& t, double deg) { node_of(t.copy, "arm_throw").rest.rotation = tilt(deg); }),
        {"child named like a part", "turns-twice",
         [](TestFiles& t) { node_of(t.copy, "geo_rotor_top").name = "rotor_top_mesh"; },
         [](TestFiles& t) { node_of(t.copy, "geo_rotor_top").name = "mesh_rotor_top"; }},
        {"part missing", "part-missing", [](TestFiles& t) { node_of(t.copy, "arm_throw").name = "Object_7"; }},
        {"part re-parented", "part-reparented", [](TestFiles& t) { reparent(t.copy, "rotor_top", "hull"); }},
        {"part without its triangles", "mesh-missing",
         [](TestFiles& t) { node_of(t.copy, "geo_arm_throw").mesh = -1; }},
    };
}

SelfTests rig_tests(double size_m) {
    return {
        {"socket pruned", "socket-missing", [](TestFiles& t) { prune_last(t.copy); }},
        {"socket re-parented", "socket-reparented", [](TestFiles& t) { reparent(t.copy, "muzzle", "mast"); }},
        at_limit("socket moved", "socket-moved", 0.005 * size_m,
                 [](TestFiles& t, double off) { node_of(t.copy, "muzzle").rest.translation.z() += off; }),
        at_limit("socket tilted", "socket-tilted", 1.5,
                 [](TestFiles& t, double deg) { node_of(t.copy, "muzzle").rest.rotation = tilt(deg); }),
        {"bone renamed", "bone-missing", [](TestFiles& t) { node_of(t.copy, "TailTip").name = "Bone.001"; }},
        {"bone re-parented", "bone-reparented", [](TestFiles& t) { reparent(t.copy, "TailTip", "hull"); }},
        {"bone missing from the file of clips", "bones-differ",
         [](TestFiles& t) {
             node_of(t.clip_file.emplace(make_clip_file(t.source, t.source.clips)), "Tail").name = "Stump";
         },
         [](TestFiles& t) { t.clip_file = make_clip_file(t.source, t.source.clips); }},
        {"joints reordered", "joints-changed", [](TestFiles& t) { std::ranges::reverse(t.copy.skins.front().joints); }},
        {"clip dropped", "clip-missing", [](TestFiles& t) { t.copy.clips.clear(); }},
        at_limit("clip stretched", "clip-duration", 1.0 / 30,
                 [](TestFiles& t, double more_s) {
                     t.copy.clips.front().tracks.front().times_s.back() += static_cast<float>(more_s);
                 }),
        {"morph target renamed", "morph-missing",
         [](TestFiles& t) { mesh_of(t.copy, "flag").carried.extras = R"({"targetNames":["0"]})"; }},
        {"custom property lost", "property-missing",
         [](TestFiles& t) { node_of(t.copy, "hatch").carried.extras.clear(); }},
        {"custom property re-parented", "property-reparented", [](TestFiles& t) { reparent(t.copy, "hatch", "mast"); }},
    };
}

SelfTests measured_tests(double size_m) {
    return {
        at_limit(
            "surface out of place", "surface-off", 0.005 * size_m,
            [](TestFiles& t, double off) { shift(mesh_of(t.copy, "hull"), {off, 0, 0}); }, VerifyMode::deep),
        {"blades left on the hull",
         "blade-left",
         [](TestFiles& t) {
             std::vector<Primitive>& hull = mesh_of(t.source, "hull").primitives;
             Primitive& blades = mesh_of(t.source, "geo_rotor_top").primitives.front();
             Mesh left{.primitives = {blades}};
             // The first and the third of four.
             const auto each = std::ssize(blades.indices) / 4;
             std::swap_ranges(blades.indices.begin(), blades.indices.begin() + each, blades.indices.end() - each);
             left.primitives.front().indices.assign(blades.indices.end() - (2 * each), blades.indices.end());
             blades.indices.resize(blades.indices.size() / 2);
             shift(left, rest_world_pose(t.source).world[index_of(t.source, "rotor_top")].translation());
             hull.push_back(left.primitives.front());
             t.copy = t.source;
         },
         {},
         VerifyMode::deep},
        {"morph target flattened",
         "surface-off",
         [](TestFiles& t) { std::ranges::fill(mesh_of(t.copy, "flag").primitives.front().morphs[0][0].values, 0.0F); },
         {},
         VerifyMode::deep},
        {"skin weights lost",
         "surface-off",
         [](TestFiles& t) {
             std::ranges::fill(mesh_of(t.copy, "tail").primitives.front().attributes.front().values, 0.0F);
         },
         {},
         VerifyMode::deep},
        at_limit(
            "clip out of place", "motion-off", 0.001 * size_m,
            [](TestFiles& t, double off) {
                t.copy.clips.front().tracks.front().keys.at(1)[1] += static_cast<float>(off);
            },
            VerifyMode::deep),
    };
}

/// Warnings in another optimiser's file, so they are run with `--strict`.
SelfTests appearance_tests() {
    const auto decorated = [](const std::function<void(Model & copy)>& spoil) {
        return [=](TestFiles& t) {
            decorate_hull(t.source);
            t.copy = t.source;
            spoil(t.copy);
        };
    };
    const auto looks_off = [&](std::string name, const std::function<void(Model & copy)>& spoil) {
        return SelfTest{std::move(name), "looks-off", decorated(spoil), decorated([](Model&) {}),
                        VerifyMode::deep_and_strict};
    };
    const auto hull_values = [](Model& model, const char* name) -> std::vector<float>& {
        return find(mesh_of(model, "hull").primitives.front().attributes, name)->values;
    };
    const auto stating = [=](double psnr_db) {
        return [=](TestFiles& t) {
            decorated([](Model& copy) { copy.materials.front().base_color = {0.8, 0.8, 0.8, 1}; })(t);
            t.spoil_release = [=](Release& release) {
                release.manifest.assets.begin()->second.models.front().appearance = {psnr_db, 1};
            };
        };
    };
    return {
        looks_off("UVs flipped",
                  [=](Model& copy) {
                      std::vector<float>& uvs = hull_values(copy, "TEXCOORD_0");
                      for (std::size_t i = 1; i < uvs.size(); i += 2) uvs[i] = 1 - uvs[i];
                  }),
        looks_off("texture swapped", [](Model& copy) { copy.images.front().bytes = four_colors(1); }),
        looks_off("normals inverted",
                  [=](Model& copy) {
                      for (float& value : hull_values(copy, "NORMAL")) value = -value;
                  }),
        looks_off("window lost",
                  [](Model& copy) {
                      for (float& value : mesh_of(copy, "hull").primitives.back().attributes.front().values)
                          value = std::abs(value) == 0.503F ? 0.99F * value : value;
                  }),
        {"manifest flatters", "looks-off", stating(40), stating(20), VerifyMode::deep},
    };
}

SelfTests warning_tests() {
    SelfTests selftest{
        {"plain node missing", "node-missing", [](TestFiles& t) { node_of(t.copy, "marker").name = "Empty"; }},
        {"plain node re-parented", "node-reparented", [](TestFiles& t) { reparent(t.copy, "marker", "mast"); }},
        {"plain node moved", "node-moved", [](TestFiles& t) { node_of(t.copy, "marker").rest.translation.x() = 1; }},
        {"children reordered", "node-reordered",
         [](TestFiles& t) { std::ranges::reverse(node_of(t.copy, "hull").children); }},
        {"material renamed", "material-missing", [](TestFiles& t) { t.copy.materials.front().name = "renamed"; }},
        {"morph weights changed", "morph-weights-changed", [](TestFiles& t) { mesh_of(t.copy, "flag").weights = {1}; }},
        {"camera dropped", "camera-missing", [](TestFiles& t) { node_of(t.copy, "camera").camera = -1; }},
        {"light dropped", "light-missing", [](TestFiles& t) { node_of(t.copy, "lamp").carried.extensions.clear(); }},
        {"copyright dropped", "copyright-missing", [](TestFiles& t) { t.copy.copyright.clear(); }},
    };
    for (SelfTest& test : selftest) test.mode = VerifyMode::strict;
    return selftest;
}

SelfTests release_tests() {
    using Spoil = std::function<void(Release&, ManifestAsset&)>;
    const auto in_release = [](std::string name, std::string rule, const Spoil& spoil) {
        const auto broken = [=](TestFiles& t) {
            t.spoil_release = [=](Release& r) { spoil(r, r.manifest.assets.begin()->second); };
        };
        return SelfTest{std::move(name), std::move(rule), broken,
                        [](TestFiles& t) { t.spoil_release = [](Release& /*sound*/) {}; }};
    };
    const auto replace = [](Release& release, std::string& path, const Bytes& bytes) {
        path = hashed_name("other", bytes, "bin");
        release.files[path] = bytes;
    };
    return {
        in_release("asset not in the manifest", "asset-missing",
                   [](Release& r, ManifestAsset& /*asset*/) { r.manifest.assets.clear(); }),
        in_release("LOD missing", "file-missing",
                   [](Release& r, ManifestAsset& asset) { r.files.erase(asset.models.front().path); }),
        in_release("source changed since", "stale",
                   [](Release& /*release*/, ManifestAsset& asset) { asset.source_hash = "older"; }),
        in_release("LOD damaged", "hash-differs",
                   [](Release& r, ManifestAsset& asset) { ++r.files.at(asset.models.front().path).back(); }),
        in_release("LOD truncated", "unreadable",
                   [=](Release& r, ManifestAsset& asset) {
                       Bytes half = r.files.at(asset.models.front().path);
                       half.resize(half.size() / 2);
                       replace(r, asset.models.front().path, half);
                   }),
        in_release("manifest miscounts", "manifest-wrong",
                   [](Release& /*release*/, ManifestAsset& asset) { ++asset.models.front().triangles; }),
        in_release("budget passed", "over-budget",
                   [](Release& r, ManifestAsset& /*asset*/) { r.settings = R"({"maxBytes": 1000})"; }),
        in_release("sidecar emptied", "sidecar-wrong",
                   [=](Release& r, ManifestAsset& asset) { replace(r, asset.sidecar, {'{', '}'}); }),
    };
}

}  // namespace

std::vector<SelfTest> catalogue() {
    const double size_m = model_size_m(make_sample_model());
    SelfTests all;
    for (const SelfTests& group : {source_tests(), part_tests(), rig_tests(size_m), measured_tests(size_m),
                                   appearance_tests(), warning_tests(), release_tests()}) {
        all.insert(all.end(), group.begin(), group.end());
    }
    return all;
}

}  // namespace shipshape::selftest
