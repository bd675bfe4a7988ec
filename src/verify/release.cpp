#include "verify/release.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "edit/check_images.h"
#include "formats/sidecar.h"
#include "gltf/glb.h"
#include "platform/threads.h"
#include "prepare/drawn.h"
#include "verify/flattening.h"
#include "verify/rules.h"
#include "verify/sidecar_rule.h"

namespace shipshape {
namespace {

constexpr const char* rebuild = "build and publish it again";

std::optional<Fetched> fetch(Store& store, const std::string& path, bool whole, bool hashed, Findings& findings) {
    std::optional<Fetched> fetched = whole ? store.whole(path) : store.glb_start(path);
    if (!fetched) {
        findings.fail("file-missing", "the file is missing", rebuild);
    } else if (hashed && fetched->size == fetched->bytes.size() && !name_matches(path, fetched->bytes.view())) {
        findings.fail("hash-differs", "its bytes do not have the hash in its name: it was changed or damaged", rebuild);
    }
    return fetched;
}

/// Turns what stops `work` into a failure.
void or_unreadable(FileVerdict& verdict, const std::function<void()>& work) {
    std::optional<Problem> problem = attempt(verdict.file, work);
    if (problem) verdict.failures.push_back({verdict.file, "unreadable", problem->message, rebuild});
}

LoadedModel read_fetched(const Fetched& fetched, bool deep) {
    if (deep) {
        LoadedModel loaded = read_model(open_gltf(fetched.bytes));
        check_images(loaded.model);
        return loaded;
    }
    const GlbLengths lengths = read_glb_lengths(fetched.bytes.view());
    if (fetched.size < lengths.file || fetched.bytes.size() < glb_json_offset + lengths.json) {
        fail(fmt::format("the file is truncated: it has {} of its {} bytes", grouped(fetched.size),
                         grouped(lengths.file)),
             rebuild);
    }
    return read_outline(fetched.bytes.view().subspan(glb_json_offset, lengths.json));
}

void check_freshness(const Master& master, ShippedModel& shipped) {
    if (!shipped.loaded || shipped.loaded->model.source_hash == master.model.source_hash) return;
    Findings(shipped.verdict, Producer::shipshape)
        .fail("stale", "it was not built from this version of its source", rebuild);
}

void check_listing(const ManifestLod& listed, const Conventions& conventions, ShippedModel& lod) {
    if (!lod.loaded) return;
    Findings findings(lod.verdict, Producer::shipshape);
    if (lod.bytes != listed.bytes || lod.loaded->triangles != listed.triangles) {
        findings.fail(
            "manifest-wrong",
            fmt::format("it has {} bytes and {} triangles, and the manifest says {} and {}", grouped(lod.bytes),
                        grouped(lod.loaded->triangles), grouped(listed.bytes), grouped(listed.triangles)),
            rebuild);
    }
    if (find_tier(conventions, listed.tier) == nullptr)
        findings.fail("manifest-wrong", fmt::format("there is no tier {}", listed.tier), rebuild);
}

void check_budget(int id, const Conventions& conventions, ShippedModel& lod) {
    const Tier* tier = find_tier(conventions, id);
    if (tier == nullptr || tier->max_bytes == 0 || lod.bytes <= tier->max_bytes) return;
    Findings(lod.verdict, Producer::shipshape)
        .fail(
            "over-budget",
            fmt::format("it has {} bytes, and the budget of tier {} is {}", grouped(lod.bytes), id,
                        grouped(tier->max_bytes)),
            R"(build it again; if build cannot meet the budget, raise "maxBytes" or lower "appearance" in shipshape.json)");
}

/// As the shipped files have it; as it should be, where they cannot be read.
ClipLayout shipped_layout(const Master& master, const BuildOutput& output) {
    if (!output.animations || !output.animations->loaded || !output.lods.front().loaded)
        return usual_clip_layout(master.model, !output.animations);
    const Pairing lod = pair_up(master, output.lods.front().loaded->model);
    const Pairing animations = pair_up(master, output.animations->loaded->model);
    ClipLayout layout{.nodes = animations.match.to_source};
    for (const ShippedClip& clip : find_shipped_clips({&lod, &animations}))
        layout.is_shared.push_back(clip.file != &lod);
    return layout;
}

FileVerdict judge_sidecar(const Master& master, const ClipLayout& layout, const ManifestAsset& listed, Store& store) {
    FileVerdict verdict{.file = store.locate(listed.sidecar)};
    Findings findings(verdict, Producer::shipshape);
    const std::optional<Fetched> fetched = fetch(store, listed.sidecar, true, true, findings);
    if (!fetched) return verdict;
    or_unreadable(verdict, [&] {
        check_sidecar(to_sidecar(master.model, master.unit, layout), parse_json(fetched->bytes.view()), listed.rules,
                      findings);
    });
    return verdict;
}

}  // namespace

std::optional<KeepList> keep_list_of(const ManifestAsset& listed, const Master& master) {
    if (!listed.is_flattened) return std::nullopt;
    KeepList keep = listed.keep;
    keep.insert(keep.end(), master.keep.begin(), master.keep.end());
    return keep;
}

std::vector<FileVerdict> judge_hashes(const std::vector<std::string>& paths, Store& store) {
    std::vector<FileVerdict> verdicts;
    for (const std::string& path : paths) {
        Findings findings(verdicts.emplace_back(FileVerdict{.file = store.locate(path)}), Producer::shipshape);
        fetch(store, path, true, true, findings);
    }
    return verdicts;
}

ShippedModel fetch_model(Store& store, const std::string& path, bool deep, bool hashed) {
    ShippedModel shipped{.verdict = {.file = store.locate(path)}};
    Findings findings(shipped.verdict, Producer::another);
    const std::optional<Fetched> fetched = fetch(store, path, deep, hashed, findings);
    if (!fetched) return shipped;
    or_unreadable(shipped.verdict, [&] {
        shipped.loaded = read_fetched(*fetched, deep);
        shipped.bytes = fetched->size;
    });
    return shipped;
}

std::vector<FileVerdict> judge_listed(const Master& master, const SourceFiles& files, const std::string& source_path,
                                      const ManifestAsset& listed, Store& store, bool deep, const Path& diff_stem) {
    if (listed.source_hash != files.hash || listed.models.empty()) {
        FileVerdict verdict{.file = store.locate(manifest_name)};
        Findings(verdict, Producer::shipshape)
            .fail(listed.models.empty() ? "file-missing" : "stale",
                  listed.models.empty() ? "it lists no LOD for " + source_path
                                        : "it is stale: " + source_path + " has changed since it was built",
                  rebuild);
        return {verdict};
    }
    // LODs that share a file are judged once, by the best tier's bound.
    std::vector<const ManifestLod*> distinct;
    for (const ManifestLod& lod : listed.models) {
        if (std::ranges::find(distinct, lod.path, &ManifestLod::path) == distinct.end()) distinct.push_back(&lod);
    }
    BuildOutput output{.lods = std::vector<ShippedModel>(distinct.size()),
                       .producer = Producer::shipshape,
                       .deep = deep,
                       .source_path = source_path,
                       .diff_stem = diff_stem};
    parallel_for(distinct.size(), [&](std::size_t i) {
        ShippedModel& lod = output.lods[i] = fetch_model(store, distinct[i]->path, deep, true);
        lod.tier = distinct[i]->tier;
        lod.stated = distinct[i]->appearance;
        check_freshness(master, lod);
        check_listing(*distinct[i], master.conventions, lod);
        for (const ManifestLod& user : listed.models) {
            if (user.path == distinct[i]->path) check_budget(user.tier, master.conventions, lod);
        }
    });
    if (!listed.animations.empty()) output.animations = fetch_model(store, listed.animations, deep, true);
    const std::optional<Master> flat = run_checks_flattened(master, keep_list_of(listed, master), output);
    if (!deep && store.is_remote()) return verdicts_of(std::move(output));
    const ClipLayout layout = shipped_layout(flat ? *flat : master, output);
    std::vector<FileVerdict> verdicts = verdicts_of(std::move(output));
    verdicts.push_back(judge_sidecar(master, layout, listed, store));
    std::ranges::move(judge_hashes(files_of(listed.sprite), store), std::back_inserter(verdicts));
    return verdicts;
}

std::vector<FileVerdict> judge_drawn(const DrawnSource& source, const Manifest& manifest, Store& store, bool deep) {
    const std::string hash = prepare_drawn(source).listing.source_hash;
    const auto listed = manifest.sprites.find(source.id);
    std::vector<FileVerdict> verdicts;
    if (listed == manifest.sprites.end() || listed->second.source_hash != hash) {
        Findings findings(verdicts.emplace_back(FileVerdict{.file = store.locate(manifest_name)}), Producer::shipshape);
        if (listed == manifest.sprites.end()) {
            findings.fail("asset-missing", "it does not list the sprite " + source.id, rebuild);
        } else {
            findings.fail("stale", "it is stale: " + source.file.string() + " has changed since it was built", rebuild);
        }
    } else if (deep || !store.is_remote()) {
        verdicts = judge_hashes(files_of(listed->second.sprite), store);
    }
    for (FileVerdict& verdict : verdicts) verdict.asset = source.id;
    return verdicts;
}

std::vector<FileVerdict> verdicts_of(BuildOutput output) {
    std::vector<FileVerdict> verdicts;
    verdicts.reserve(output.lods.size() + 1);
    for (ShippedModel& lod : output.lods) verdicts.push_back(std::move(lod.verdict));
    if (output.animations) verdicts.push_back(std::move(output.animations->verdict));
    return verdicts;
}

}  // namespace shipshape
