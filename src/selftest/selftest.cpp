#include "selftest/selftest.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/hash.h"
#include "base/json.h"
#include "formats/sidecar.h"
#include "gltf/write.h"
#include "platform/temporary_folder.h"
#include "prepare/master.h"
#include "selftest/sample_model.h"

namespace shipshape::selftest {
namespace {

void put(const Path& path, ByteView bytes) {
    write_file(path, bytes, Durability::process_crash);
}

void write_release(TestFiles& trial, const Bytes& source, const Path& folder) {
    trial.copy.source_hash = content_hash(source);
    const Bytes lod = write_glb(trial.copy);
    const Master master = prepare(trial.source, default_conventions());
    const std::string sidecar =
        to_pretty_text(to_sidecar(master.model, master.unit, usual_clip_layout(master.model, true)));
    const ManifestAsset asset{
        "character.glb",
        trial.copy.source_hash,
        hashed_name("source", bytes_of(sidecar), "json"),
        "",
        {{1024, hashed_name("source.1024", lod, "glb"), lod.size(), drawn_triangles(trial.copy)}}};
    Release release{{{{"character", asset}}},
                    {{asset.models.front().path, lod}, {asset.sidecar, Bytes(sidecar.begin(), sidecar.end())}}};
    trial.spoil_release(release);
    for (const auto& [path, bytes] : release.files) put(folder / path, bytes);
    put(folder.parent_path() / settings_name, bytes_of(release.settings));
    put(folder / manifest_name, bytes_of(write_manifest(release.manifest)));
}

std::vector<std::string> failed_rules(const std::function<void(TestFiles&)>& spoil, VerifyMode mode) {
    TestFiles trial{make_sample_model(), make_sample_model()};
    if (spoil) spoil(trial);
    const TemporaryFolder folder;
    const Bytes source = write_glb(trial.source);
    const Path shipped = folder.path() / (trial.spoil_release ? "out" : "copy.glb");
    put(folder.path() / "character.glb", source);
    if (trial.clip_file) put(folder.path() / "animations.glb", write_glb(*trial.clip_file));
    if (trial.spoil_release) {
        write_release(trial, source, shipped);
    } else {
        put(shipped, write_glb(trial.copy));
    }
    const VerifyReport report = verify({.source = folder.path() / "character.glb",
                                        .shipped = shipped.string(),
                                        .deep = mode >= VerifyMode::deep,
                                        .strict = mode == VerifyMode::strict || mode == VerifyMode::deep_and_strict});
    std::set<std::string> rules;
    for (const Problem& error : report.errors) rules.insert(error.rule);
    for (const FileVerdict& file : report.files) {
        for (const Problem& failure : file.failures) rules.insert(failure.rule);
    }
    return {rules.begin(), rules.end()};
}

}  // namespace

std::vector<Outcome> run(const std::vector<SelfTest>& selftest) {
    std::vector<Outcome> outcomes;
    for (const SelfTest& test : selftest) {
        Outcome outcome{test.name, test.rule, failed_rules(test.broken, test.mode), failed_rules(test.twin, test.mode)};
        std::vector<std::string> reasons = outcome.broken_failed_by;
        std::erase(reasons, test.also);
        outcome.holds = reasons == std::vector{test.rule} && outcome.twin_failed_by.empty();
        outcomes.push_back(std::move(outcome));
    }
    return outcomes;
}

VerifyReport to_report(const std::vector<Outcome>& outcomes) {
    VerifyReport report;
    for (const Outcome& outcome : outcomes) {
        FileVerdict& verdict = report.files.emplace_back("controls", outcome.name);
        if (outcome.holds) continue;
        verdict.failures.push_back(
            {outcome.name, "control",
             fmt::format("it should fail by {} and its twin pass, but they failed by [{}] and [{}]", outcome.rule,
                         fmt::join(outcome.broken_failed_by, ", "), fmt::join(outcome.twin_failed_by, ", ")),
             "do not rely on this build of verify, and report this to Shipshape"});
    }
    return report;
}

std::string to_json(const std::vector<Outcome>& outcomes) {
    OrderedJson list = OrderedJson::array();
    for (const Outcome& outcome : outcomes) {
        list.push_back({{"name", outcome.name},
                        {"rule", outcome.rule},
                        {"ok", outcome.holds},
                        {"failedBy", outcome.broken_failed_by},
                        {"twinFailedBy", outcome.twin_failed_by}});
    }
    return to_pretty_text({{"ok", std::ranges::all_of(outcomes, &Outcome::holds)}, {"controls", std::move(list)}});
}

}  // namespace shipshape::selftest
