#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "gltf/draco.h"
#include "gltf/reader.h"

namespace shipshape {
namespace {

using Indices = std::vector<std::uint32_t>;

enum class PrimitiveMode : std::uint8_t {
    points,
    lines,
    line_loop,
    line_strip,
    triangles,
    triangle_strip,
    triangle_fan
};

Topology topology_of(PrimitiveMode mode) {
    if (mode == PrimitiveMode::points) return Topology::points;
    return mode < PrimitiveMode::triangles ? Topology::lines : Topology::triangles;
}

/// As a plain list. Indices left over at the end draw nothing, and go.
Indices unrolled(Indices in, PrimitiveMode mode) {
    Indices out;
    const std::size_t count = in.size();
    if (mode == PrimitiveMode::line_strip || mode == PrimitiveMode::line_loop) {
        for (std::size_t i = 1; i < count; ++i) out.insert(out.end(), {in[i - 1], in[i]});
        if (mode == PrimitiveMode::line_loop && count > 1) out.insert(out.end(), {in.back(), in.front()});
    } else if (mode == PrimitiveMode::triangle_strip) {
        for (std::size_t i = 0; i + 2 < count; ++i)
            out.insert(out.end(), {in[i], in[i + 1 + (i % 2)], in[i + 2 - (i % 2)]});
    } else if (mode == PrimitiveMode::triangle_fan) {
        for (std::size_t i = 2; i < count; ++i) out.insert(out.end(), {in[0], in[i - 1], in[i]});
    } else {
        out = std::move(in);
        out.resize(count - (count % static_cast<std::size_t>(topology_of(mode))));
    }
    return out;
}

/// The vertices that `indices` use, rising, with `indices` renumbered to match; empty when that is all of them.
/// Exporters often give every primitive one great list of vertices, which must not be decoded for each.
Indices compact(Indices& indices, std::size_t vertex_count) {
    Indices used;
    if (vertex_count <= indices.size()) {
        std::vector<bool> is_used(vertex_count);
        for (const std::uint32_t index : indices) is_used[index] = true;
        for (std::uint32_t v = 0; v < vertex_count; ++v) {
            if (is_used[v]) used.push_back(v);
        }
    } else {
        used = indices;
        std::ranges::sort(used);
        used.erase(std::ranges::unique(used).begin(), used.end());
    }
    if (used.size() == vertex_count) return {};
    for (std::uint32_t& index : indices) index = std::ranges::lower_bound(used, index) - used.begin();
    return used;
}

/// Adds the attributes in `list` that `out` lacks.
void read_attributes(const Field& list, std::size_t vertex_count, const Indices& picks, Accessors& accessors,
                     Attributes& out) {
    const auto members = list.members();
    if (members.size() > limits::attributes)
        list.refuse(fmt::format("has {} items (limit {})", grouped(members.size()), limits::attributes));
    for (const auto& [name, reference] : members) {
        if (find(out, name) != nullptr) continue;
        if (const std::size_t count = accessors.shape(reference).count; count != vertex_count) {
            reference.refuse(fmt::format("has a count of {}, but there are {} positions", count, vertex_count));
        }
        Attribute attribute{accessors.stream(reference, picks), name};
        // Only a custom attribute's type means something to whoever reads it.
        // glTF has no float joints, so they must keep their storage to be written back.
        if (!name.starts_with("_") && !name.starts_with("JOINTS_")) attribute.storage = Storage::float32;
        out.push_back(std::move(attribute));
    }
    std::ranges::sort(out, {}, &Attribute::name);
}

Indices read_indices(const Field& field, std::size_t vertex_count, Accessors& accessors) {
    if (!field["indices"]) {
        accessors.views().budget().charge(std::uint64_t{sizeof(std::uint32_t)} * vertex_count);
        Indices all(vertex_count);
        std::iota(all.begin(), all.end(), 0);
        return all;
    }
    Indices indices = accessors.indices(field["indices"]);
    for (const std::uint32_t index : indices) {
        if (index < vertex_count) continue;
        field.refuse(fmt::format("has an index out of range: {}, with {} vertices", index, vertex_count));
    }
    return indices;
}

Primitive read_geometry(const Field& field, PrimitiveMode mode, Accessors& accessors) {
    std::size_t vertex_count = accessors.shape(field["attributes"]["POSITION"]).count;
    Primitive primitive;
    Indices picks;
    if (field["extensions"][draco_extension]) {
        primitive = read_draco(field, accessors);
        if (!primitive.attributes.empty()) vertex_count = primitive.vertex_count();
    } else {
        primitive.topology = topology_of(mode);
        primitive.indices = unrolled(read_indices(field, vertex_count, accessors), mode);
        picks = compact(primitive.indices, vertex_count);
    }
    read_attributes(field["attributes"], vertex_count, picks, accessors, primitive.attributes);
    for (const Field& target : field["targets"].items()) {
        read_attributes(target, vertex_count, picks, accessors, primitive.morphs.emplace_back());
    }
    return primitive;
}

void count_geometry_bytes(const Field& primitive, Reader& reader) {
    const auto count = [&](const Field& reference, std::size_t alignment) {
        const AccessorShape shape = reader.accessors.shape(reference);
        const std::size_t size = shape.width * size_of(shape.component);
        reader.geometry_bytes[reference.whole()] = shape.count * ((size + alignment - 1) / alignment * alignment);
    };
    if (primitive["indices"]) count(primitive["indices"], 1);
    std::vector<Field> lists = primitive["targets"].items();
    lists.push_back(primitive["attributes"]);
    for (const Field& list : lists) {
        for (const auto& [name, reference] : list.members()) count(reference, 4);
    }
}

Mesh read_mesh(const Field& field, Reader& reader) {
    Mesh mesh{.name = field["name"].text_or(""),
              .weights = read_floats(field["weights"]),
              .carried = read_carried(field, reader)};
    if (field["extras"] && field["extras"].json().is_object()) {
        for (const Json& name : field["extras"].json().value("targetNames", Json())) {
            mesh.morph_names.push_back(name.is_string() ? name.get<std::string>() : to_json_text(name));
        }
    }
    std::size_t& triangles = reader.declared_triangles.emplace_back();
    for (const Field& piece : field["primitives"].items()) {
        const Field positions = piece["attributes"]["POSITION"];
        const auto mode = piece["mode"] ? static_cast<PrimitiveMode>(piece["mode"].index(7)) : PrimitiveMode::triangles;
        const std::size_t count =
            positions ? reader.accessors.shape(piece["indices"] ? piece["indices"] : positions).count : 0;
        if (count < (mode == PrimitiveMode::points ? 1 : static_cast<std::size_t>(topology_of(mode)))) continue;
        if (mode >= PrimitiveMode::triangles) triangles += mode == PrimitiveMode::triangles ? count / 3 : count - 2;
        count_geometry_bytes(piece, reader);

        Primitive primitive;
        if (reader.accessors.has_data()) {
            primitive = read_geometry(piece, mode, reader.accessors);
        } else {
            primitive.morphs.resize(piece["targets"].size());
        }
        primitive.material = piece["material"].index_or_none(reader.model.materials.size());
        primitive.carried = read_carried(piece, reader);
        mesh.primitives.push_back(std::move(primitive));
    }
    return mesh;
}

}  // namespace

std::vector<float> read_floats(const Field& list) {
    std::vector<float> floats;
    for (const double number : list.numbers(list.size())) {
        floats.push_back(static_cast<float>(std::clamp(number, -1e38, 1e38)));
    }
    return floats;
}

void read_meshes(Reader& reader) {
    for (const Field& field : reader.document["meshes"].items())
        reader.model.meshes.push_back(read_mesh(field, reader));
}

}  // namespace shipshape
