#include "prepare/attach.h"

#include <fmt/format.h>

#include "base/text.h"
#include "contract/humanoid.h"
#include "contract/own_extras.h"
#include "render/scene.h"

namespace shipshape {
namespace {

void append_materials(Model& model, const Model& from) {
    for (Material material : from.materials) {
        for (TextureSlot& slot : material.slots) slot.texture += static_cast<int>(model.textures.size());
        model.materials.push_back(std::move(material));
    }
    for (Texture texture : from.textures) {
        Json json = from_json_text(texture.json);
        if (json.contains("sampler")) json["sampler"] = json["sampler"].get<std::size_t>() + model.samplers.size();
        texture.json = to_json_text(json);
        if (texture.image >= 0) texture.image += static_cast<int>(model.images.size());
        model.textures.push_back(std::move(texture));
    }
    model.images.insert(model.images.end(), from.images.begin(), from.images.end());
    model.samplers.insert(model.samplers.end(), from.samplers.begin(), from.samplers.end());
}

/// All that a model draws at rest, as one rigid mesh.
Mesh frozen_mesh(const Model& model, int first_material) {
    RenderScene scene = make_render_scene(model, {});
    for (DrawItem& item : scene.items) item.tangents = find(item.primitive->attributes, "TANGENT");
    const PosedVertices posed = pose_scene(scene, rest_world_pose(model));
    Mesh mesh;
    for (std::size_t i = 0; i < scene.items.size(); ++i) {
        const Primitive& source = *scene.items[i].primitive;
        Primitive& primitive = mesh.primitives.emplace_back(Topology::triangles, source.indices, source.attributes);
        primitive.material = source.material < 0 ? -1 : first_material + source.material;
        std::erase_if(primitive.attributes, [](const Attribute& stream) {
            return stream.name.starts_with("JOINTS_") || stream.name.starts_with("WEIGHTS_");
        });
        const auto replace = [&](const char* name, const std::vector<Eigen::Vector3f>& values, const Vec3& shift) {
            Attribute* stream = find(primitive.attributes, name);
            for (std::size_t v = 0; stream != nullptr && v < stream->count(); ++v) {
                Eigen::Vector3f::Map(stream->at(v).data()) =
                    values[scene.items[i].first_vertex + v] + shift.cast<float>();
                if (stream->width == 4 && posed.is_mirrored[i]) stream->at(v)[3] *= -1;
                stream->storage = Storage::float32;
            }
        };
        replace("POSITION", posed.offsets, posed.centre);
        replace("NORMAL", posed.normals, Vec3::Zero());
        replace("TANGENT", posed.tangents, Vec3::Zero());
        if (posed.is_mirrored[i]) std::ranges::reverse(primitive.indices);
    }
    return mesh;
}

/// A palm, a socket, or else any node.
Palm holding_place(const Master& holder, const std::string& name) {
    const Unit& unit = holder.unit;
    if (const auto palm = std::ranges::find(unit.palms, name, &Palm::socket); palm != unit.palms.end()) return *palm;
    if (const auto socket = std::ranges::find(unit.sockets, name, &Socket::name); socket != unit.sockets.end())
        return {name, socket->node, socket->origin_in_model};
    const std::vector<Node>& nodes = holder.model.nodes;
    const std::map<std::string, int> bones = nodes_by_key(holder.model);
    int node = static_cast<int>(std::ranges::find(nodes, name, &Node::name) - nodes.begin());
    if (node == std::ssize(nodes) && bones.contains(bone_key(name))) node = bones.at(bone_key(name));
    if (node < std::ssize(nodes)) return {name, node, rest_world_pose(holder.model).world[node].translation()};
    std::vector<std::string> names;
    names.reserve(unit.sockets.size());
    for (const Socket& socket : unit.sockets) names.push_back(socket.name);
    fail("it has no socket or bone " + json_string(name) + " to attach a model to",
         "use one of " + some_of(names) + ", or a node that shipshape inspect --nodes lists");
}

void warn_of_misfit(Master& holder, const Attachment& attachment, const Master& held) {
    const double times = attachment.scale * held.unit.size_m / holder.unit.size_m;
    if (attachment.scale == 1 && (times > 1.2 || times < 0.02)) {
        holder.warnings.push_back({"", "attachment-size",
                                   fmt::format("{} is {:.3g} times as large as what holds it", attachment.model, times),
                                   fmt::format(R"(attach it as {{"model": {}, "scale": {:.2g}}})",
                                               json_string(attachment.model), 0.4 / times)});
    }
    if (held.model.clips.empty() && held.unit.parts.empty()) return;
    holder.warnings.push_back({"", "attachment-frozen",
                               attachment.model + " is attached at rest, without its clips and moving parts",
                               "to keep them, leave it out of \"attach\" and use the kit's unit.equip"});
}

}  // namespace

void attach(Master& holder, const std::string& socket, const Attachment& attachment, const Master& held) {
    Model& model = holder.model;
    const Palm place = holding_place(holder, socket);
    const std::optional<Grip> grip = socket.starts_with("hand_") ? held.unit.grip : std::nullopt;
    Affine world(Eigen::Translation3d(place.origin + attachment.offset_m));
    for (const int axis : {2, 1, 0})
        world.rotate(Eigen::AngleAxisd(radians(attachment.turn_deg[axis]), Vec3::Unit(axis)));
    world.scale(attachment.scale);
    if (grip) world.rotate(place.rotation * grip->rotation.conjugate()).translate(-grip->origin);
    const Affine local = place.node < 0 ? world : Affine(rest_world_pose(model).world[place.node].inverse() * world);
    if (!local.matrix().allFinite())
        fail("the node of " + socket + " has no size, so it cannot hold a model", "use another socket");

    Mesh mesh = frozen_mesh(held.model, static_cast<int>(model.materials.size()));
    if (mesh.primitives.empty()) fail(attachment.model + " has no triangles to attach", "name another model");
    append_materials(model, held.model);
    mesh.name = Path(attachment.model).stem().string();
    const int node = add_node(
        model, {.name = mesh.name, .rest = to_trs(local), .mesh = static_cast<int>(model.meshes.size())}, place.node);
    model.meshes.push_back(std::move(mesh));
    if (place.node < 0 && !model.scenes.empty()) model.scenes[std::max(model.scene, 0)].roots.push_back(node);
    warn_of_misfit(holder, attachment, held);
    if (!grip) return;

    // Of two weapons, the later has the socket: the right hand's.
    Node tip{.name = grip->tip_socket(), .rest = {grip->tip, grip->rotation}};
    set_own_extra(tip.carried, "socket", tip.name);
    add_node(model, std::move(tip), node);
    holder.unit.sockets = find_sockets(model, holder.conventions, holder.unit.bounds);
}

}  // namespace shipshape
