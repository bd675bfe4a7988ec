#include <algorithm>

#include "base/text.h"
#include "contract/humanoid.h"
#include "contract/mixamo.h"
#include "edit/place.h"
#include "render/scene.h"
#include "serve/routes.h"

namespace shipshape::routes {
namespace {

/// Sets the member at the end of `keys`, or with a null removes it, and any object that this leaves empty.
void set_member(OrderedJson& object, std::span<const std::string> keys, const OrderedJson& value) {
    if (!object.is_object()) object = OrderedJson::object();
    OrderedJson& member = object[keys.front()];
    if (keys.size() == 1) {
        member = value;
    } else if (member.is_object() || !value.is_null()) {
        set_member(member, keys.subspan(1), value);
    }
    if (member.is_null() || (keys.size() > 1 && member.empty())) object.erase(keys.front());
}

/// Settings that would break a sound asset are not saved. One that is broken already may take several steps to fix.
void check_settings(Site& site, const std::string& id, ByteView text) {
    const SettingsFile file(text);
    const std::optional<Source> before = site.find_asset(id);
    if (!before) return;
    Source after = *before;
    after.settings = file.for_asset(id);
    const std::optional<Problem> problem = attempt("", [&] { site.open(after); });
    if (problem && !attempt("", [&] { site.open(*before); })) throw Error(*problem);
}

/// The six axes of the source, where they point now, and what makes each the top or the front.
OrderedJson describe_sides(const Master& master, Up up) {
    OrderedJson sides = OrderedJson::array();
    for (std::size_t side = 0; side < up_names.size(); ++side) {
        const Vec3 axis = standing_turn(static_cast<Up>(side)).conjugate() * Vec3::UnitY();
        OrderedJson entry{{"direction", tidy_list((master.placement.linear() * axis).normalized().eval())},
                          {"up", up_names.at(side)}};
        for (int quarter = 0; quarter < 4; ++quarter) {
            const Vec3 front = turn_about(Vec3::UnitY(), 90.0 * quarter) * Vec3::UnitZ();
            if (front.dot(standing_turn(up) * axis) > 0.5) entry["faces"] = facing_names.at(quarter);
        }
        sides.push_back(std::move(entry));
    }
    return sides;
}

OrderedJson describe_statue_joints(const Model& model) {
    const WorldPose rest = rest_world_pose(model);
    OrderedJson joints = OrderedJson::array();
    for (int joint = 0; joint < mixamo::count; ++joint) {
        if (mixamo::is_end(joint)) continue;
        joints.push_back({{"name", mixamo::name(joint)}});
        const auto bone = std::ranges::find(model.nodes, "mixamorig:" + mixamo::name(joint), &Node::name);
        if (bone != model.nodes.end())
            joints.back()["at"] = tidy_list(rest.world[bone - model.nodes.begin()].translation().eval());
    }
    return joints;
}

OrderedJson describe_master(const Source& source, const Master& master) {
    OrderedJson clips = OrderedJson::array();
    for (std::size_t clip = 0; clip < master.model.clips.size(); ++clip) {
        clips.push_back({{"key", clip_label(master.model, clip)},
                         {"name", master.model.clips[clip].name},
                         {"state", master.unit.clips[clip].state}});
    }
    OrderedJson facts{{"placement", tidy_list(Eigen::Affine3d(master.placement).matrix().reshaped().eval())},
                      {"sides", describe_sides(master, source.settings.placement.up)},
                      {"clips", std::move(clips)}};
    if (master.was_statue) facts["joints"] = describe_statue_joints(master.model);
    return facts;
}

/// The bone that has most say over the vertex nearest to a point, or else the node that draws it.
int carrier_of(const Model& model, const Vec3& point) {
    const RenderScene scene = make_render_scene(model, {});
    const PosedVertices posed = pose_scene(scene, rest_world_pose(model));
    if (posed.offsets.empty()) return -1;
    const Eigen::Vector3f offset = (point - posed.centre).cast<float>();
    const auto distance = [&](const Eigen::Vector3f& other) { return (other - offset).squaredNorm(); };
    const std::size_t vertex = std::ranges::min_element(posed.offsets, {}, distance) - posed.offsets.begin();
    const DrawItem& item = *std::prev(std::ranges::upper_bound(scene.items, vertex, {}, &DrawItem::first_vertex));
    const Attribute* joints = find(item.primitive->attributes, "JOINTS_0");
    const Attribute* weights = find(item.primitive->attributes, "WEIGHTS_0");
    const int skin = model.nodes[item.node].skin;
    if (skin < 0 || joints == nullptr || weights == nullptr) return item.node;
    const auto shares = weights->at(vertex - item.first_vertex);
    const float joint = joints->at(vertex - item.first_vertex)[std::ranges::max_element(shares) - shares.begin()];
    return model.skins[skin].joints[static_cast<std::size_t>(joint)];
}

/// Whether a setting can name it, and it is there when sockets are added: a bone, a moving part or an animated node.
bool can_hold_socket(const Master& master, int node) {
    const Model& model = master.model;
    const std::string& name = model.nodes[node].name;
    if (name.empty() || std::ranges::count(model.nodes, name, &Node::name) > 1) return false;
    const auto moves_it = [&](const Clip& clip) { return std::ranges::count(clip.tracks, node, &Track::node) > 0; };
    return bone_flags(model)[node] || std::ranges::count(master.unit.parts, node, &Part::node) > 0 ||
           std::ranges::any_of(model.clips, moves_it);
}

ApiResponse travel_settings(Site& site, const ApiRequest& ask, int way) {
    SettingsHistory& history = site.settings();
    const Json json = parse_json(bytes_of(ask.body));
    const Field request(json, reload_remedy);
    return json_response({{"step", history.travel(request["id"].text(), request["version"].text_or(""), way)}});
}

}  // namespace

ApiResponse show_settings(Site& site, const ApiRequest& ask) {
    const std::string id = ask.parameter("id");
    const Source source = site.asset(id);
    const SettingsHistory::View view = site.settings().view(id);
    OrderedJson json{{"own", view.entry},
                     {"shared", read_settings(site.editable_path(settings_name)).shared_with(id)},
                     {"version", view.version},
                     {"undo", view.undo},
                     {"redo", view.redo}};
    // The settings of a model that cannot be opened may be what needs changing.
    attempt("", [&] { json["model"] = describe_master(source, site.open(source)->master); });
    return json_response(json);
}

ApiResponse socket_anchor(Site& site, const ApiRequest& ask) {
    const std::shared_ptr<const OpenAsset> opened = site.open(site.asset(ask.parameter("id")));
    const Model& model = opened->master.model;
    const Json at = parse_json(bytes_of(ask.parameter("at")));
    const Vec3 point(Field(at, reload_remedy).numbers(3).data());
    int node = carrier_of(model, point);
    while (node >= 0 && !can_hold_socket(opened->master, node)) node = model.nodes[node].parent;
    if (node < 0) return json_response({{"origin", {0, 0, 0}}});
    return json_response({{"bone", model.nodes[node].name},
                          {"origin", tidy_list(rest_world_pose(model).world[node].translation().eval())}});
}

ApiResponse change_settings(Site& site, const ApiRequest& ask) {
    SettingsHistory& history = site.settings();
    const Json json = parse_json(bytes_of(ask.body));
    const Field request(json, reload_remedy);
    const std::string id = request["id"].text();
    const std::string label = request["label"].text();
    const auto edit = [&](OrderedJson& entry) {
        for (const Field& change : request["changes"].items()) {
            if (change["path"].size() == 0 || change["path"].size() > 8) change["path"].refuse("must name a setting");
            set_member(entry, change["path"].texts(),
                       change["value"] ? OrderedJson(change["value"].json()) : OrderedJson());
        }
    };
    history.change(id, request["version"].text_or(""), label, edit,
                   [&](ByteView text) { check_settings(site, id, text); });
    return json_response({{"step", label}});
}

ApiResponse undo_settings(Site& site, const ApiRequest& ask) {
    return travel_settings(site, ask, -1);
}

ApiResponse redo_settings(Site& site, const ApiRequest& ask) {
    return travel_settings(site, ask, 1);
}

}  // namespace shipshape::routes
