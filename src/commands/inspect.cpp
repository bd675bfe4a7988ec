#include "commands/inspect.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/problem_json.h"
#include "base/progress.h"
#include "base/text.h"
#include "formats/sidecar.h"
#include "image/image.h"
#include "platform/threads.h"
#include "verify/advice.h"
#include "verify/checks.h"

namespace shipshape {
namespace {

std::string point_text(const Vec3& point) {
    const Vec3 tidy = (point.array().abs() < 5e-7).select(0, point);
    return fmt::format("({:.4g}, {:.4g}, {:.4g})", tidy.x(), tidy.y(), tidy.z());
}

/// A heading, with its rows lined up beside it.
std::string section(std::string_view heading, const std::vector<std::string>& rows) {
    std::string text = rows.empty() ? fmt::format("  {:<10}none\n", heading) : "";
    for (const std::string& row : rows)
        text += fmt::format("  {:<10}{}\n", text.empty() ? heading : "", printable(row));
    return text;
}

using Fits = std::vector<std::optional<HubFit>>;

std::vector<std::string> part_rows(const Master& master, const Fits& fits) {
    std::vector<std::string> rows;
    for (std::size_t i = 0; i < fits.size(); ++i) {
        const Part& part = master.unit.parts[i];
        rows.push_back(fmt::format("{}: {}{} at {}, axis {}, radius {:.3g} m", node_label(master.model, part.node),
                                   joint_kind_names.at(static_cast<std::size_t>(part.joint.kind)),
                                   part.joint.rolls ? " with ground speed" : "", point_text(part.origin_in_model),
                                   point_text(part.axis_in_model), part.radius_m));
        if (part.joint.kind != JointKind::spin) continue;
        if (!fits[i]) {
            rows.emplace_back("  fit: no clear axis");
            continue;
        }
        const Shaft shaft = in_model(*fits[i]);
        rows.push_back(fmt::format("  fit: hub {}, shaft {}, {}-fold; the pivot is {} of the radius and {:.2f}° off it",
                                   point_text(shaft.hub), point_text(shaft.direction), shaft.folds,
                                   percent(fits[i]->off_share), fits[i]->tilt_deg));
    }
    return rows;
}

std::vector<std::string> socket_rows(const Master& master) {
    std::vector<std::string> rows;
    rows.reserve(master.unit.sockets.size());
    for (const Socket& socket : master.unit.sockets) {
        rows.push_back(fmt::format("{}: {} at {}", socket.name,
                                   socket.node < 0 ? "(fallback)" : node_label(master.model, socket.node),
                                   point_text(socket.origin_in_model)));
    }
    return rows;
}

std::vector<std::string> pool_rows(const Master& master) {
    std::vector<std::string> rows;
    for (const StateRule& rule : master.conventions.states) {
        std::vector<std::string> pool;
        for (std::size_t clip = 0; clip < master.unit.clips.size(); ++clip) {
            if (master.unit.clips[clip].state == rule.state) pool.push_back(clip_label(master.model, clip));
        }
        if (!pool.empty()) rows.push_back(fmt::format("{}: {}", rule.state, fmt::join(pool, ", ")));
    }
    return rows;
}

/// Each under its parent.
std::vector<std::string> node_rows(const Model& model) {
    const std::vector<bool> is_bone = bone_flags(model);
    std::vector<std::string> rows;
    const std::function<void(int, std::size_t)> add = [&](int node, std::size_t depth) {
        rows.push_back(std::string(2 * depth, ' ') + node_label(model, node) + (is_bone[node] ? " (bone)" : "") +
                       (model.nodes[node].mesh >= 0 ? " (mesh)" : ""));
        for (const int child : model.nodes[node].children) add(child, depth + 1);
    };
    for (int node = 0; node < std::ssize(model.nodes); ++node) {
        if (model.nodes[node].parent < 0) add(node, 0);
    }
    return rows;
}

/// A clip that is in no pool, or might be in another.
struct Doubt {
    std::string clip;
    ClipAssignment assignment;
    std::string setting;
};

std::vector<Doubt> find_doubts(const Master& master) {
    std::vector<Doubt> doubts;
    for (std::size_t clip = 0; clip < master.unit.clips.size(); ++clip) {
        const ClipAssignment& assignment = master.unit.clips[clip];
        if (assignment.doubt.empty()) continue;
        const std::string label = clip_label(master.model, clip);
        doubts.push_back({label, assignment,
                          fmt::format(R"("clips": {{ {}: "{}" }})", json_string(label),
                                      assignment.state.empty() ? "STATE" : assignment.state)});
    }
    return doubts;
}

std::string to_text(const Source& source, const SourceFiles& files, const Master& master, const Fits& fits,
                    const Problems& warnings) {
    const Model& model = master.model;
    const Vec3 size = master.unit.bounds.isEmpty() ? Vec3::Zero() : Vec3(master.unit.bounds.sizes());
    std::string text = printable(fmt::format("{} ({})", source.id, source.model.string())) + "\n";
    text += section("size",
                    {fmt::format("{:.3g} × {:.3g} × {:.3g} m (width, height, length)", size.x(), size.y(), size.z()),
                     fmt::format("{}, {}, {}", counted(drawn_triangles(model), "triangle"),
                                 counted(model.materials.size(), "material"), counted(model.images.size(), "image")),
                     fmt::format("{} on disk, {} on the GPU", byte_size(files.bytes), byte_size(master.gpu_bytes))});
    text += section("parts", part_rows(master, fits));
    text += section("sockets", socket_rows(master));
    if (const TeamAreas& team = master.team; team.share > 0)
        text += section("team",
                        {percent(team.share) + " of its surface" + (team.color.empty() ? "" : ", near " + team.color)});
    if (const auto& grip = master.unit.grip)
        text += section("grip", {fmt::format("at {}, with {} at {}", point_text(grip->origin), grip->tip_socket(),
                                             point_text(grip->tip))});
    const auto bones = static_cast<std::size_t>(std::ranges::count(bone_flags(model), true));
    text += section("skeleton",
                    {bones == 0 ? "none" : counted(bones, "bone") + " in " + counted(model.skins.size(), "skin")});
    text += section("clips", pool_rows(master));
    std::vector<std::string> doubts;
    for (const Doubt& doubt : find_doubts(master)) {
        doubts.push_back(fmt::format("{} is in {}: {}. To settle it: {}", doubt.clip,
                                     doubt.assignment.state.empty() ? "no pool" : doubt.assignment.state,
                                     doubt.assignment.doubt, doubt.setting));
    }
    if (!doubts.empty()) text += section("unsettled", doubts);
    std::vector<std::string> rows;
    for (const Problem& warning : warnings) rows.insert(rows.end(), {warning.message, "  fix: " + warning.remedy});
    return text + section("warnings", rows);
}

OrderedJson fit_entry(const Model& model, const Part& part, const HubFit& fit) {
    const Shaft shaft = in_model(fit);
    return {{"name", model.nodes[part.node].name},
            {"node", part.node},
            {"hub", {shaft.hub.x(), shaft.hub.y(), shaft.hub.z()}},
            {"shaft", {shaft.direction.x(), shaft.direction.y(), shaft.direction.z()}},
            {"radius", shaft.radius_m},
            {"folds", shaft.folds},
            {"asymmetry", shaft.asymmetry},
            {"offHub", fit.off_share},
            {"alongShaft", fit.along_share},
            {"tilt", fit.tilt_deg}};
}

OrderedJson to_json(const Source& source, const SourceFiles& files, const Master& master, const Fits& fits,
                    const Problems& warnings) {
    const Model& model = master.model;
    OrderedJson json = to_sidecar(model, master.unit, usual_clip_layout(model, source.settings.embed_clips));
    json["sizes"] = {{"bytes", files.bytes},
                     {"gpuBytes", master.gpu_bytes},
                     {"triangles", drawn_triangles(model)},
                     {"images", OrderedJson::array()}};
    for (const Image& image : model.images) {
        const ImageHeader header = read_image_header(image.bytes.view());
        json["sizes"]["images"].push_back(
            {{"name", image.label}, {"width", header.width}, {"height", header.height}, {"bytes", image.bytes.size()}});
    }
    if (master.team.share > 0) json["team"]["share"] = tidy(master.team.share);
    if (master.team.share > 0 && !master.team.color.empty()) json["team"]["color"] = master.team.color;
    json["fits"] = OrderedJson::array();
    for (std::size_t i = 0; i < fits.size(); ++i) {
        if (fits[i]) json["fits"].push_back(fit_entry(model, master.unit.parts[i], *fits[i]));
    }
    json["unsettledClips"] = OrderedJson::array();
    for (const Doubt& doubt : find_doubts(master)) {
        json["unsettledClips"].push_back(
            {{"name", doubt.clip}, {"reason", doubt.assignment.doubt}, {"setting", doubt.setting}});
    }
    json["warnings"] = to_json_list(warnings);
    return json;
}

}  // namespace

Inspection inspect_master(const Source& source, const SourceFiles& files, const Master& master, bool lists_nodes) {
    const std::string path = source.model.string();
    const Fits fits = fit_hubs(master.model, master.unit.parts);
    FileVerdict verdict = judge_source(master, path, fits);
    Problems warnings = std::move(verdict.failures);
    add_problems(warnings, std::move(verdict.warnings), path);
    add_problems(warnings, master.warnings, path);
    add_problems(warnings, authoring_advice(master, source.id, path), path);
    OrderedJson json = to_json(source, files, master, fits, warnings);
    std::string text = to_text(source, files, master, fits, warnings);
    if (lists_nodes) {
        text += section("nodes", node_rows(master.model));
        json["nodes"] = OrderedJson::array();
        for (const Node& node : master.model.nodes)
            json["nodes"].push_back(
                {{"name", node.name}, {"parent", node.parent < 0 ? OrderedJson() : OrderedJson(node.parent)}});
    }
    return {source.id, to_pretty_text(json), text};
}

InspectReport inspect(const std::filesystem::path& source) {
    return inspect(source, false);
}

InspectReport inspect(const std::filesystem::path& source, bool lists_nodes) {
    return inspect(source, lists_nodes, {});
}

InspectReport inspect(const std::filesystem::path& source, bool lists_nodes, const Progress::Listener& on_progress) {
    Library library;
    or_throw([&] { library = find_models(source); });
    std::vector<Inspection> found(library.sources.size());
    std::vector<std::optional<Problem>> errors(found.size());
    Progress progress(on_progress, found.size());
    for_each_asset(found.size(), [&](std::size_t i) {
        const Source& asset = library.sources[i];
        errors[i] = attempt(asset.model.string(), [&] {
            const SourceFiles files = open_source(asset);
            found[i] = inspect_master(asset, files, prepare(asset, files), lists_nodes);
        });
        progress.advance();
    });
    InspectReport report;
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (errors[i]) {
            report.errors.push_back(*errors[i]);
        } else {
            report.assets.push_back(std::move(found[i]));
        }
    }
    return report;
}

std::string to_json(const InspectReport& report) {
    OrderedJson::object_t assets;
    for (const Inspection& asset : report.assets) assets.emplace_back(asset.id, from_ordered_text(asset.json));
    return to_pretty_text({{"assets", std::move(assets)}, {"errors", to_json_list(report.errors)}});
}

}  // namespace shipshape
