#include "shipshape/cad.h"

#include <algorithm>

#include "base/file_kind.h"
#include "base/problem_json.h"
#include "base/text.h"
#include "cad/assemble.h"
#include "cad/compare.h"
#include "cad/proofs.h"
#include "cad/sha256.h"
#include "contract/own_extras.h"
#include "contract/unit.h"
#include "edit/output.h"
#include "formats/sidecar.h"
#include "gltf/read.h"
#include "gltf/write.h"
#include "image/png.h"
#include "platform/threads.h"
#include "render/parts_picture.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

Model read_glb(const Blob& bytes) {
    return read_model(open_gltf(bytes)).model;
}

void refuse_to_replace_another(const CadOptions& options, const CadReport& report) {
    if (std::error_code absent; fs::equivalent(report.sidecar, options.manifest, absent))
        fail("its sidecar would replace it", "rename it, or name another folder");
    if (options.check || options.overwrite || !fs::exists(report.model)) return;
    bool is_ours = false;
    attempt("", [&] {
        const Model model = read_outline(open_gltf(read_file(report.model)).json.view()).model;
        is_ours = !model.nodes.empty() && !own_extra(model.nodes[0].carried, "provenance").is_null();
    });
    if (!is_ours) {
        throw Error({report.model.string(), "bad-usage", "it did not come from CAD, and would be replaced",
                     "name another folder, or add --overwrite"});
    }
}

void record_origin(Model& model, const Json& document, const scad::StagingFolder& staging, const std::string& version,
                   const std::vector<CadProof>& figures) {
    Json proofs{{"states", Json::array()}};
    for (const CadProof& proof : figures) {
        Json entry{{"error", proof.error_m}, {"limit", proof.limit_m}};
        if (!proof.part.empty()) entry.update({{"part", proof.part}, {"state", proof.state}});
        (proof.part.empty() ? proofs["whole"] : proofs["states"].emplace_back()) = entry;
    }
    set_own_extra(model.nodes[0].carried, "proofs", proofs);
    set_own_extra(model.nodes[0].carried, "provenance",
                  {{"openscad", version},
                   {"manifest", sha256(bytes_of(to_json_text(document)))},
                   {"source", staging.source_sha256},
                   {"includes", staging.include_sha256s}});
}

void describe(const scad::Manifest& manifest, const scad::Vehicle& vehicle, const Model& model, CadReport& report) {
    for (std::size_t i = 0; i < manifest.parts.size(); ++i) {
        const std::optional<Joint>& joint = manifest.parts[i].joint;
        report.parts.push_back(
            {manifest.parts[i].name,
             std::string(joint ? joint_kind_names.at(static_cast<std::size_t>(joint->kind)) : "fixed"),
             vehicle.bodies[i].solid.triangles.size(), own_extra(model.nodes[i + 1].carried, "hulls").size()});
    }
    report.mass_kg = own_extra(model.nodes[0].carried, "physics")["mass"];
}

/// Each joint goes to its furthest state, or failing one, part of the way round.
Bytes preview(const Model& model, const Unit& unit) {
    std::vector<PicturedPart> pictured;
    for (const Part& part : unit.parts) {
        const auto [low, high] =
            part.joint.range.value_or(std::array{0.0, part.joint.kind == JointKind::slide ? 0.0 : 32.0});
        double amount = 0;
        for (const auto& [name, value] : part.joint.states)
            amount = std::abs(value) > std::abs(amount) ? value : amount;
        pictured.push_back({part, amount != 0 ? amount : std::clamp(high >= -low ? high : low, -50.0, 50.0)});
    }
    return encode_png(draw_parts(model, pictured));
}

Problems differences(const CadReport& report, const Blob& glb, const std::string& sidecar) {
    Problems found;
    const auto add = [&](const Path& file, std::string message) {
        found.push_back({file.string(), "differs", std::move(message), "run it again without --check"});
    };
    if (!fs::exists(report.model)) {
        add(report.model, "it is missing");
    } else if (!file_holds(report.model, glb.view())) {
        attempt("", [&] {
            for (std::string& change : scad::changes(read_glb(read_file(report.model)), read_glb(glb)))
                add(report.model, std::move(change));
        });
        if (found.empty()) add(report.model, "its bytes differ: it was edited, damaged, or written by another release");
    }
    if (found.empty() && !file_holds(report.sidecar, bytes_of(sidecar)))
        add(report.sidecar, "it is missing or was edited");
    return found;
}

CadReport import_vehicle(const CadOptions& options) {
    if (options.timeout_s <= 0) fail("the time-out must be a second or more", "give a longer one");
    if (!options.preview.empty()) check_output(options.manifest, options.preview, ".png", false);
    if (lower_case(options.manifest.extension().string()) == ".scad")
        fail("this is the model, and cad takes the manifest that describes it", "write one; docs/cad.md shows how");
    const Blob bytes = read_file(options.manifest);
    refuse_placeholder(bytes.view(), "the file");
    const Json document = parse_json(bytes.view());
    scad::Expressions expressions;
    const scad::Manifest sketch = scad::sketch_manifest(document, expressions);
    const std::string name = sketch.name.empty() ? options.manifest.stem().string() : sketch.name;
    CadReport report{options.output / (name + ".glb"), options.output / (name + ".unit.json")};
    refuse_to_replace_another(options, report);

    // What is pinned by its hash is as good as fresh.
    Cache downloads(chosen_cache_folder(options.use_cache, options.cache));
    Cache cache(chosen_cache_folder(options.use_cache && !options.check, options.cache));
    const scad::StagingFolder staging(sketch, options.manifest.parent_path(), downloads);
    scad::OpenScad openscad(staging, cache, options);
    scad::Manifest manifest =
        scad::read_manifest(document, openscad.try_out(steps_of(sketch, expressions), sketch.variables));
    manifest.name = name;
    const scad::Vehicle vehicle = export_vehicle(manifest, openscad);
    report.exports = openscad.runs;
    report.cached = openscad.cache_hits;
    add_problems(report.warnings, openscad.warnings(), options.manifest.string());

    const scad::Proofs proofs = prove(manifest, vehicle);
    report.proofs = proofs.figures;
    for (CadProof& proof : report.proofs) {
        proof.error_m = std::round(proof.error_m * 1e9) / 1e9;
        proof.limit_m = std::round(proof.limit_m * 1e9) / 1e9;
    }
    add_problems(report.failures, proofs.failures, options.manifest.string());
    if (!report.failures.empty()) return report;

    Problems warnings;
    Model model = assemble(manifest, vehicle, cache, warnings);
    add_problems(report.warnings, std::move(warnings), options.manifest.string());
    add_problems(report.warnings, cache.warnings(), "");
    record_origin(model, document, staging, openscad.version, report.proofs);
    describe(manifest, vehicle, model, report);

    // The sidecar is made from the file, as every other is.
    const Blob glb(write_glb(model));
    model = read_glb(glb);
    const Unit unit = find_unit(model, default_conventions());
    const std::string sidecar = to_compact_text(to_sidecar(model, unit, usual_clip_layout(model, false)));
    if (options.check) {
        report.differences = differences(report, glb, sidecar);
        return report;
    }
    if (!options.preview.empty()) write_file(options.preview, preview(model, unit));
    StagedFile sidecar_file(report.sidecar, bytes_of(sidecar));
    write_file(report.model, glb.view());
    sidecar_file.commit();
    return report;
}

}  // namespace

CadReport cad(const CadOptions& options) {
    CadReport report;
    or_throw([&] {
        with_threads(options.threads,
                     [&] { about_file(options.manifest.string(), [&] { report = import_vehicle(options); }); });
    });
    return report;
}

std::string to_json(const CadReport& report) {
    OrderedJson parts = OrderedJson::array();
    for (const CadPart& part : report.parts)
        parts.push_back(
            {{"name", part.name}, {"kind", part.kind}, {"triangles", part.triangles}, {"hulls", part.hulls}});
    OrderedJson proofs = OrderedJson::array();
    for (const CadProof& proof : report.proofs)
        proofs.push_back(
            {{"part", proof.part}, {"state", proof.state}, {"error", proof.error_m}, {"limit", proof.limit_m}});
    return to_pretty_text({{"ok", report.failures.empty() && report.differences.empty()},
                           {"model", report.model.string()},
                           {"sidecar", report.sidecar.string()},
                           {"exports", report.exports},
                           {"cached", report.cached},
                           {"mass", report.mass_kg},
                           {"parts", std::move(parts)},
                           {"proofs", std::move(proofs)},
                           {"failures", to_json_list(report.failures)},
                           {"differences", to_json_list(report.differences)},
                           {"warnings", to_json_list(report.warnings)}});
}

}  // namespace shipshape
