#include "gltf/read.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "gltf/reader.h"
#include "model/check.h"

namespace shipshape {
namespace {

Affine from_columns(const auto* numbers) {
    Affine matrix;
    for (int column = 0; column < 4; ++column) {
        for (int row = 0; row < 3; ++row) matrix.matrix()(row, column) = numbers[(4 * column) + row];
    }
    return matrix;
}

std::vector<int> read_node_list(const Field& list, std::size_t node_count) {
    std::vector<int> nodes;
    for (const Field& item : list.items()) nodes.push_back(item.index(node_count));
    return nodes;
}

void read_transform(const Field& field, Node& node) {
    if (field["matrix"]) {
        std::ranges::copy(field["matrix"].numbers(16), node.matrix.emplace().begin());
        node.rest = to_trs(from_columns(node.matrix->data()));
        return;
    }
    if (const Field value = field["translation"]) node.rest.translation = Vec3(value.numbers(3).data());
    if (const Field value = field["rotation"]) node.rest.rotation = Quat(value.numbers(4).data());
    if (const Field value = field["scale"]) node.rest.scale = Vec3(value.numbers(3).data());
}

Node read_node(const Field& field, std::size_t node_count, Reader& reader) {
    Node node{.name = field["name"].text_or(""), .children = read_node_list(field["children"], node_count)};
    read_transform(field, node);
    node.mesh = field["mesh"].index_or_none(reader.model.meshes.size());
    node.skin = field["skin"].index_or_none(reader.document["skins"].size());
    node.camera = field["camera"].index_or_none(reader.model.cameras.size());
    node.weights = read_floats(field["weights"]);
    node.carried = read_carried(field, reader);
    if (node.mesh < 0) return node;
    std::size_t copies = 1;
    for (const auto& [name, reference] : field["extensions"][instancing_extension]["attributes"].members()) {
        copies = reader.accessors.shape(reference).count;
        if (copies == 0) reference.refuse("has no instances");
        if (!reader.accessors.has_data()) continue;
        node.instances.push_back({reader.accessors.stream(reference), name});
        if (!name.starts_with("_")) node.instances.back().storage = Storage::float32;
    }
    reader.drawn_triangles += copies * reader.declared_triangles[node.mesh];
    return node;
}

void read_nodes(Reader& reader) {
    std::vector<Node>& nodes = reader.model.nodes;
    const Field list = reader.document["nodes"];
    if (list.size() > limits::nodes) {
        list.refuse(fmt::format("has {} items (limit {})", grouped(list.size()), grouped(limits::nodes)));
    }
    nodes.reserve(list.size());
    for (std::size_t i = 0; i < list.size(); ++i) nodes.push_back(read_node(list.item(i), list.size(), reader));
    for (int parent = 0; parent < std::ssize(nodes); ++parent) {
        for (const int child : nodes[parent].children) nodes[child].parent = parent;
    }
    check_hierarchy(reader.model);
    check_morph_counts(reader.model);
}

Skin read_skin(const Field& field, Reader& reader) {
    const std::size_t node_count = reader.model.nodes.size();
    Skin skin{.name = field["name"].text_or(""),
              .joints = read_node_list(field["joints"], node_count),
              .skeleton = field["skeleton"].index_or_none(node_count),
              .carried = read_carried(field, reader)};
    skin.inverse_binds.assign(skin.joints.size(), Affine::Identity());
    const Field reference = field["inverseBindMatrices"];
    if (!reference || !reader.accessors.has_data()) return skin;
    const Stream matrices = reader.accessors.stream(reference);
    if (matrices.width != 16 || matrices.count() < skin.joints.size())
        reference.refuse("must give a matrix for each joint");
    for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.inverse_binds[i] = from_columns(matrices.at(i).data());
    return skin;
}

void read_asset(Reader& reader) {
    const Field asset = reader.document["asset"];
    if (!asset) fail("it is JSON, but not a glTF model: it has no \"asset\"", damaged_model_remedy);
    if (const std::string version = asset["version"].text(); !version.starts_with("2.") && version != "2") {
        fail(fmt::format("it is glTF {}, and only 2.0 is read", version), "export it as glTF 2.0");
    }
    Model& model = reader.model;
    model.copyright = asset["copyright"].text_or("");
    model.asset = read_carried(asset, reader);
    const Json::json_pointer hash("/shipshape/sourceHash");
    if (!asset["extras"] || !asset["extras"].json().contains(hash)) return;
    model.source_hash = asset["extras"]["shipshape"]["sourceHash"].text();
    Json extras = asset["extras"].json();
    extras["shipshape"].erase("sourceHash");
    if (extras["shipshape"].empty()) extras.erase("shipshape");
    model.asset.extras = extras.empty() ? "" : to_json_text(extras);
}

Reader read_document(const Field& document, BufferViews* views) {
    Reader reader{document, Accessors(document, views)};
    Model& model = reader.model;
    read_asset(reader);
    read_required_extensions(reader);
    model.carried = read_carried(document, reader);
    for (const Field& camera : document["cameras"].items()) model.cameras.push_back(to_json_text(camera.json()));
    read_materials(reader);
    read_meshes(reader);
    read_nodes(reader);
    for (const Field& skin : document["skins"].items()) model.skins.push_back(read_skin(skin, reader));
    for (const Field& scene : document["scenes"].items()) {
        model.scenes.push_back({scene["name"].text_or(""), read_node_list(scene["nodes"], model.nodes.size()),
                                read_carried(scene, reader)});
    }
    if (!model.scenes.empty()) model.scene = document["scene"].index_or_none(model.scenes.size());
    read_clips(reader);
    return reader;
}

void warn_of_losses(const Reader& reader, Problems& warnings) {
    for (const std::string& name : reader.dropped_extensions) {
        warnings.push_back({"", "extension-dropped",
                            "the extension " + name + " is unknown to Shipshape, and is left out",
                            "move what the game needs from it into extras"});
    }
    for (const char* list : {"buffers", "bufferViews", "accessors"}) {
        const Field items = reader.document[list];
        if (items.size() == 0) continue;
        if (std::ranges::none_of(items.json(), [](const Json& item) { return item.contains("extras"); })) continue;
        warnings.push_back({"", "extras-dropped",
                            fmt::format("extras on {} are left out, since those are rebuilt", list),
                            "move them to a mesh or a node"});
    }
}

/// Generators leave them on faces of no area. One of no length is worked out again when the model is fixed.
void clear_broken_directions(Model& model, Problems& warnings) {
    std::vector<std::string> meshes;
    for (std::size_t mesh = 0; mesh < model.meshes.size(); ++mesh) {
        bool was_broken = false;
        for (Primitive& primitive : model.meshes[mesh].primitives) {
            for (Attribute* stream : all_streams(primitive)) {
                if (stream->name != "NORMAL" && stream->name != "TANGENT") continue;
                for (std::size_t v = 0; v < stream->count(); ++v) {
                    if (std::ranges::all_of(stream->at(v), [](float value) { return std::isfinite(value); })) continue;
                    std::ranges::fill(stream->at(v), 0.0F);
                    was_broken = true;
                }
            }
        }
        if (was_broken) meshes.push_back(mesh_label(model, mesh));
    }
    if (meshes.empty()) return;
    warnings.push_back({"", "mended", "fixed normals or tangents that were not finite, in " + some_of(meshes),
                        "none is needed; correct the source to silence this"});
}

LoadedModel finish(Reader reader) {
    LoadedModel loaded{.triangles = reader.drawn_triangles};
    warn_of_losses(reader, loaded.warnings);
    for (const auto& [accessor, bytes] : reader.geometry_bytes) loaded.geometry_bytes += bytes;
    loaded.model = std::move(reader.model);
    return loaded;
}

}  // namespace

LoadedModel read_model(const GltfFile& file) {
    const Json json = parse_json(file.json.view());
    const Field document(json, damaged_model_remedy);
    BufferViews views(file, document);
    LoadedModel loaded = finish(read_document(document, &views));
    add_problems(loaded.warnings, file.warnings, "");
    clear_broken_directions(loaded.model, loaded.warnings);
    check(loaded.model);
    return loaded;
}

LoadedModel read_outline(ByteView json) {
    const Json parsed = parse_json(json);
    return finish(read_document(Field(parsed, damaged_model_remedy), nullptr));
}

}  // namespace shipshape
