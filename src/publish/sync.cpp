#include "shipshape/sync.h"

#include <algorithm>
#include <mutex>

#include "base/files.h"
#include "base/problem_json.h"
#include "formats/manifest.h"
#include "net/s3.h"
#include "platform/threads.h"
#include "publish/prune.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;
using Sizes = std::map<std::string, std::uint64_t>;

constexpr const char* for_ever = "public, max-age=31536000, immutable";
constexpr const char* json_type = "application/json";

/// The note on a first release. A manifest with no note was put there by another tool.
constexpr const char* no_previous = "none";

std::set<std::string> files_named_by(ByteView manifest, const std::string& where) {
    return files_of(about_file(where, [&] { return read_manifest(manifest); }));
}

/// One run. The bucket's manifest is the only object that is ever replaced. It carries the name of a copy of the
/// manifest before it, so one conditional write changes both the current release and the previous one.
class Sync {
public:
    explicit Sync(const SyncOptions& options)
        : options_(options),
          manifest_(read_file(options.built / manifest_name)),
          bucket_(options.destination, options.endpoint) {
        for (const std::string& path : files_named_by(manifest_.view(), (options.built / manifest_name).string())) {
            if (!fs::is_regular_file(options.built / path))
                refuse_file(path, "the manifest names it, but it is missing");
            local_[path] = fs::file_size(options.built / path);
        }
    }

    SyncReport run() {
        const std::optional<StoredObject> live = bucket_.get(manifest_name);
        const std::set<std::string> live_files =
            live ? files_named_by(live->bytes, bucket_.locate(manifest_name)) : std::set<std::string>();
        const Sizes stored = bucket_.list();
        report_ = {.manifest_changed = !is_ours(live), .dry_run = options_.dry_run};
        upload_missing(stored);
        report_.already_there = local_.size() - report_.uploaded.size();
        if (report_.manifest_changed && !options_.dry_run) {
            replace_manifest(live);
            // Another run's --prune may have taken files for leftovers before the manifest named them.
            const Sizes left = bucket_.list();
            upload_missing(left);
            if (live && !left.contains(copy_name(*live))) upload_copy(*live);
        }
        if (options_.prune && live) prune(stored, *live, live_files);
        if (options_.prune && !live) prune_nothing(stored, "there was no manifest to say what players still use");
        return std::move(report_);
    }

private:
    [[noreturn]] void refuse_file(const std::string& path, const std::string& cause) const {
        throw Error({(options_.built / path).string(), "file-missing", cause, "build again, and then sync"});
    }

    [[nodiscard]] bool is_ours(const std::optional<StoredObject>& manifest) const {
        return manifest && text_of(manifest->bytes) == text_of(manifest_.view());
    }

    void upload_missing(const Sizes& stored) {
        std::vector<std::string> missing;
        for (const auto& [path, size] : local_) {
            const auto found = stored.find(path);
            if (found != stored.end() && found->second == size) continue;
            missing.push_back(path);
            report_.uploaded_bytes += size;
        }
        std::mutex progress;
        std::size_t done = 0;
        for_each_concurrently(missing.size(), [&](std::size_t i) {
            const std::string& path = missing[i];
            const Blob bytes = read_file(options_.built / path);
            if (!name_matches(path, bytes.view()))
                refuse_file(path, "its bytes do not have the hash in its name: it was changed or damaged");
            if (!options_.dry_run) bucket_.put(path, {bytes.view(), std::string(shipped_media_type(path)), for_ever});
            const std::scoped_lock lock(progress);
            if (options_.on_progress) options_.on_progress(++done, missing.size());
        });
        report_.uploaded.insert(report_.uploaded.end(), missing.begin(), missing.end());
    }

    static std::string copy_name(const StoredObject& manifest) {
        return hashed_name("manifest", manifest.bytes, "json");
    }

    void upload_copy(const StoredObject& manifest) {
        bucket_.put(copy_name(manifest), {manifest.bytes, json_type, for_ever});
    }

    void replace_manifest(const std::optional<StoredObject>& live) {
        if (live) upload_copy(*live);
        const Upload upload{manifest_.view(), json_type, "no-cache", live ? copy_name(*live) : no_previous,
                            live ? live->etag : ""};
        // A write whose answer was lost fails its own condition when it is tried again.
        if (bucket_.put(manifest_name, upload) || is_ours(bucket_.get(manifest_name))) return;
        throw Error({bucket_.locate(manifest_name), "sync-conflict",
                     "another sync replaced it while this one ran, and that release stands",
                     "if this one is the newer, run again"});
    }

    void prune(const Sizes& stored, const StoredObject& was_live, std::set<std::string> kept) {
        if (report_.manifest_changed) {
            kept.insert(copy_name(was_live));
        } else if (was_live.note.empty()) {
            prune_nothing(stored, "another tool wrote the manifest, so the previous release is unknown");
            return;
        } else if (was_live.note != no_previous) {
            const std::optional<StoredObject> previous = bucket_.get(was_live.note);
            if (!previous) {
                prune_nothing(stored, "the copy of the previous manifest is gone");
                return;
            }
            kept.merge(files_named_by(previous->bytes, bucket_.locate(was_live.note)));
            kept.insert(was_live.note);
        }
        delete_all_but(std::move(kept), stored);
    }

    [[nodiscard]] std::vector<std::string> leftovers(std::set<std::string> kept, const Sizes& stored) const {
        for (const auto& [path, size] : local_) kept.insert(path);
        return prunable(stored, kept);
    }

    void prune_nothing(const Sizes& stored, const std::string& reason) {
        if (!leftovers({}, stored).empty()) skip_pruning(reason);
    }

    /// Only what was there before this run began can go, so a run that began later loses none of its uploads.
    void delete_all_but(std::set<std::string> kept, const Sizes& stored) {
        std::vector<std::string> doomed = leftovers(std::move(kept), stored);
        constexpr std::size_t batch_size = 64;
        if (options_.dry_run) report_.deleted = std::exchange(doomed, {});
        for (std::span<const std::string> rest = doomed; !rest.empty();) {
            const std::span<const std::string> batch = rest.first(std::min(batch_size, rest.size()));
            if (!delete_unless_replaced(batch)) {
                skip_pruning("another sync has replaced the manifest since");
                return;
            }
            report_.deleted.insert(report_.deleted.end(), batch.begin(), batch.end());
            rest = rest.subspan(batch.size());
        }
    }

    /// Another run may count on these files, and publish just before they go. So they are held, and then put back.
    bool delete_unless_replaced(std::span<const std::string> keys) {
        std::vector<std::optional<StoredObject>> held(keys.size());
        for_each_concurrently(keys.size(), [&](std::size_t i) { held[i] = bucket_.get(keys[i]); });
        if (!is_ours(bucket_.get(manifest_name))) return false;
        for_each_concurrently(keys.size(), [&](std::size_t i) { bucket_.remove(keys[i]); });
        if (is_ours(bucket_.get(manifest_name))) return true;
        for_each_concurrently(keys.size(), [&](std::size_t i) {
            if (held[i]) bucket_.put(keys[i], {held[i]->bytes, std::string(shipped_media_type(keys[i])), for_ever});
        });
        return false;
    }

    void skip_pruning(const std::string& reason) {
        report_.warnings.push_back(
            {bucket_.locate(""), "not-pruned",
             (report_.deleted.empty() ? "nothing was deleted, since " : "not all was deleted, since ") + reason,
             "prune with the next release"});
    }

    const SyncOptions& options_;
    Blob manifest_;
    Bucket bucket_;
    Sizes local_;
    SyncReport report_;
};

}  // namespace

SyncReport sync_release(const SyncOptions& options) {
    SyncReport report;
    or_throw([&] {
        if (!fs::exists(options.built / manifest_name)) {
            throw Error({options.built.string(), "unreadable", "there is no manifest there",
                         "name the folder that shipshape build wrote"});
        }
        report = Sync(options).run();
    });
    return report;
}

std::string to_json(const SyncReport& report) {
    return to_pretty_text({{"ok", true},
                           {"dryRun", report.dry_run},
                           {"uploaded", report.uploaded},
                           {"uploadedBytes", report.uploaded_bytes},
                           {"alreadyThere", report.already_there},
                           {"manifestChanged", report.manifest_changed},
                           {"deleted", report.deleted},
                           {"warnings", to_json_list(report.warnings)}});
}

}  // namespace shipshape
