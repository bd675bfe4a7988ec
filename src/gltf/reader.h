#pragma once

#include <map>
#include <set>
#include <string>

#include "base/error.h"
#include "base/field.h"
#include "gltf/accessors.h"
#include "model/model.h"

namespace shipshape {

/// What the parts of the reader share while they fill `model` from `document`.
struct Reader {
    Field document;
    Accessors accessors;
    Model model;
    std::set<std::string> dropped_extensions;
    std::vector<std::size_t> declared_triangles;  ///< For each mesh.
    std::size_t drawn_triangles = 0;
    std::map<std::uint64_t, std::uint64_t> geometry_bytes;  ///< By accessor, since primitives share them.
    DecodeBudget repeated_text{0};
};

/// JSON text of a field, or empty when it is absent.
std::string text_of(const Field& field);

/// The `extras` of `owner`, and those of its extensions that stay true when its buffers are rewritten.
Carried read_carried(const Field& owner, Reader& reader);

/// Refuses a file that requires an extension that is unknown here.
void read_required_extensions(Reader& reader);

std::vector<float> read_floats(const Field& list);

void read_materials(Reader& reader);
void read_meshes(Reader& reader);
void read_clips(Reader& reader);

}  // namespace shipshape
