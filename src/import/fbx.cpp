#include "import/fbx.h"

#include <fmt/format.h>

#include "base/file_kind.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "import/fbx_scene.h"
#include "model/check.h"

namespace shipshape {
namespace {

ufbx_load_opts load_options(bool is_obj, std::size_t file_bytes) {
    ufbx_load_opts options{};
    options.temp_allocator.memory_limit = options.result_allocator.memory_limit =
        std::min(limits::decoded_bytes, limits::free_expansion + (limits::expansion * file_bytes));
    options.node_depth_limit = limits::node_depth / 2;
    options.file_format = is_obj ? UFBX_FILE_FORMAT_OBJ : UFBX_FILE_FORMAT_FBX;
    options.index_error_handling = UFBX_INDEX_ERROR_HANDLING_ABORT_LOADING;
    options.clean_skin_weights = true;
    options.use_blender_pbr_material = true;
    options.generate_missing_normals = !is_obj;
    // The root takes units and axes, so that a file of clips has the same bones as its character.
    options.space_conversion = UFBX_SPACE_CONVERSION_TRANSFORM_ROOT;
    options.target_axes = options.obj_axes = ufbx_axes_right_handed_y_up;
    options.target_unit_meters = options.obj_unit_meters = 1;
    options.pivot_handling = UFBX_PIVOT_HANDLING_ADJUST_TO_ROTATION_PIVOT;
    options.geometry_transform_handling = UFBX_GEOMETRY_TRANSFORM_HANDLING_MODIFY_GEOMETRY;
    options.inherit_mode_handling = UFBX_INHERIT_MODE_HANDLING_COMPENSATE;
    return options;
}

/// Old Mac programs end a line with a carriage return alone.
std::string obj_text(ByteView bytes) {
    std::string text = plain_text(bytes);
    for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1)) {
        if (text[at + 1] != '\n') text[at] = '\n';
    }
    return text;
}

/// The text of every library that an OBJ names; or else of the one with its own name.
std::string read_material_libraries(std::string_view obj, const Path& path, Companions& companions,
                                    Problems& warnings) {
    constexpr std::size_t most_libraries = 16;
    std::vector<std::string> names;
    for (std::size_t at = obj.find("mtllib"); at != std::string_view::npos && names.size() < most_libraries;
         at = obj.find("mtllib", at + 1)) {
        std::string_view name = obj.substr(at + 6, 4096);
        name = name.substr(0, name.find_first_of("\r\n"));
        const std::size_t first = name.find_first_not_of(" \t\"");
        if (first != std::string_view::npos && (at == 0 || std::isspace(static_cast<unsigned char>(obj[at - 1])) != 0))
            names.emplace_back(name.substr(first, name.find_last_not_of(" \t\"") + 1 - first));
    }
    std::string text;
    for (const std::string& name : names) {
        if (const Path file = companions.find(name, false); !file.empty())
            text += obj_text(companions.read(file).view()) + "\n";
    }
    if (!text.empty()) return text;
    if (const Path own = companions.find(path.stem().string() + ".mtl", false); !own.empty())
        return obj_text(companions.read(own).view());
    if (!names.empty())
        warnings.push_back({"", "materials-missing",
                            "its material library " + some_of(names) + " is missing, so it is plain grey",
                            "put that file beside it"});
    return "";
}

Json value_of(const ufbx_prop& property) {
    const std::span<const ufbx_real> numbers(property.value_real_arr);
    switch (property.type) {
        case UFBX_PROP_BOOLEAN: return property.value_int != 0;
        case UFBX_PROP_INTEGER: return property.value_int;
        case UFBX_PROP_NUMBER:
        case UFBX_PROP_DISTANCE: return property.value_real;
        case UFBX_PROP_STRING:
        case UFBX_PROP_DATE_TIME: return to_text(property.value_str);
        case UFBX_PROP_COLOR_WITH_ALPHA: return tidy_list(numbers);
        case UFBX_PROP_COMPOUND:
        case UFBX_PROP_BLOB:
        case UFBX_PROP_REFERENCE: return {};
        case UFBX_PROP_UNKNOWN:
            return property.value_str.length > 0 ? Json(to_text(property.value_str)) : Json(property.value_real);
        default: return tidy_list(numbers.first(3));
    }
}

void read_nodes(FbxScene& fbx) {
    std::vector<Node>& nodes = fbx.model.nodes;
    nodes.resize(fbx.scene.nodes.count);
    for (const ufbx_node* source : fbx.scene.nodes) {
        Node& node = nodes[source->typed_id];
        const auto& [translation, rotation, scale] = source->local_transform;
        node.name = source->is_root ? "RootNode" : to_text(source->name);
        node.rest = {to_vec3(translation), Quat(rotation.w, rotation.x, rotation.y, rotation.z), to_vec3(scale)};
        node.carried.extras = custom_properties(source->props);
        if (source->parent == nullptr) continue;
        if (source->is_geometry_transform_helper) node.name = "geo_" + to_text(source->parent->name);
        if (source->mesh != nullptr && source->children.count == 0 &&
            !(source->is_geometry_transform_helper ? source->parent : source)->visible)
            node.carried.extensions = R"({"KHR_node_visibility":{"visible":false}})";
        node.parent = static_cast<int>(source->parent->typed_id);
        nodes[node.parent].children.push_back(static_cast<int>(source->typed_id));
    }
    fbx.model.scenes = {{"", {static_cast<int>(fbx.scene.root_node->typed_id)}}};
    fbx.model.scene = 0;
}

void warn_of_left_out(const FbxScene& fbx) {
    const ufbx_scene& scene = fbx.scene;
    std::size_t strokes = 0;
    for (const ufbx_mesh* mesh : scene.meshes) strokes += mesh->num_line_faces + mesh->num_point_faces;
    std::vector<std::string> lost;
    for (const auto& [count, noun] :
         {std::pair(scene.cameras.count, "camera"), std::pair(scene.lights.count, "light"),
          std::pair(scene.nurbs_surfaces.count, "NURBS surface"), std::pair(scene.constraints.count, "constraint"),
          std::pair(scene.cache_deformers.count, "geometry cache"), std::pair(strokes, "loose edge")}) {
        if (count > 0) lost.push_back(counted(count, noun));
    }
    if (lost.empty()) return;
    fbx.warnings.push_back({"", "fbx-left-out",
                            fmt::format("these are left out, but for their nodes: {}", fmt::join(lost, ", ")),
                            "none is needed, unless the game needs them; then bake or convert them, and export again"});
}

}  // namespace

std::string custom_properties(const ufbx_props& properties) {
    Json extras;
    for (const ufbx_prop& property : properties.props) {
        if ((property.flags & UFBX_PROP_FLAG_USER_DEFINED) == 0) continue;
        if (Json value = value_of(property); !value.is_null()) extras[to_text(property.name)] = std::move(value);
    }
    return extras.is_null() ? "" : to_json_text(extras);
}

void refuse_fbx(const ufbx_error& error, std::string_view format) {
    if (error.type == UFBX_ERROR_MEMORY_LIMIT || error.type == UFBX_ERROR_NODE_DEPTH_LIMIT)
        fail(fmt::format("the {} is past a limit: {}", format, to_text(error.description)),
             "export less of it; docs/input.md lists the limits");
    fail(fmt::format("the {} is truncated or damaged: {}", format, to_text(error.description)),
         "download or export it again");
}

Model read_fbx_or_obj(ByteView bytes, ModelFormat format, const Path& path, Companions& companions,
                      Problems& warnings) {
    refuse_placeholder(bytes, "the file");
    const bool is_obj = format == ModelFormat::obj;
    if (!is_obj && file_kind(bytes) != FileKind::fbx &&
        text_of(bytes).find("FBXHeaderExtension") == std::string_view::npos)
        fail("it is not an FBX file", "download or export it again");
    const std::string obj = is_obj ? obj_text(bytes) : "";
    const std::string library = is_obj ? read_material_libraries(obj, path, companions, warnings) : "";
    if (is_obj) bytes = bytes_of(obj);
    ufbx_load_opts options = load_options(is_obj, bytes.size());
    options.obj_mtl_data = {library.data(), library.size()};
    ufbx_error error{};
    const std::unique_ptr<ufbx_scene, decltype(&ufbx_free_scene)> scene(
        ufbx_load_memory(bytes.data(), bytes.size(), &options, &error), ufbx_free_scene);
    if (!scene) refuse_fbx(error, is_obj ? "OBJ" : "FBX");

    FbxScene fbx{*scene, companions, warnings};
    read_nodes(fbx);
    read_fbx_materials(fbx);
    read_fbx_meshes(fbx);
    read_fbx_clips(fbx);
    follow_moving_skins(fbx);
    if (is_obj && fbx.model.meshes.empty())
        fail("it is not an OBJ model: it has no faces", "export it again, with its faces");
    warn_of_left_out(fbx);
    check(fbx.model);
    return std::move(fbx.model);
}

}  // namespace shipshape
