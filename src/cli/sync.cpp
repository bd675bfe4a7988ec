#include "shipshape/sync.h"

#include <memory>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/output.h"
#include "cli/progress.h"

namespace shipshape::cli {
namespace {

struct SyncFlags {
    SyncOptions options;
    std::string built;
};

std::string describe(const SyncReport& report, const SyncOptions& options) {
    std::string text;
    if (report.dry_run) {
        for (const std::string& path : report.uploaded) text += "upload " + printable(path) + "\n";
        if (report.manifest_changed) text += "upload manifest.json\n";
        for (const std::string& path : report.deleted) text += "delete " + printable(path) + "\n";
    }
    text += fmt::format(
        "{} {} ({}) to {}, {}; {} already there", report.dry_run ? "Would upload" : "Uploaded",
        counted(report.uploaded.size(), "file"), byte_size(report.uploaded_bytes), printable(options.destination),
        report.manifest_changed ? "and then the manifest" : "whose manifest is current", grouped(report.already_there));
    if (options.prune)
        text += fmt::format(", {} {}", grouped(report.deleted.size()), report.dry_run ? "to delete" : "deleted");
    return text + ".\n";
}

Status run_sync(SyncFlags& flags, bool json) {
    flags.options.built = flags.built;
    flags.options.on_progress = progress_bar("Uploading");
    const SyncReport report = sync_release(flags.options);
    print_problems("warning", report.warnings);
    print(json ? to_json(report) : describe(report, flags.options));
    return Status::fine;
}

}  // namespace

Action define_sync(Command& command) {
    const auto flags = std::make_shared<SyncFlags>();
    SyncOptions& options = flags->options;
    command.describe(
        "Upload a build to S3-compatible storage, with the usual AWS_* credentials",
        "  shipshape sync out s3://my-game/models\n"
        "  shipshape sync out s3://my-game/models --endpoint https://ACCOUNT.r2.cloudflarestorage.com --prune");
    command.required("OUT", flags->built, "The built folder");
    command.required("DESTINATION", options.destination, "s3://BUCKET/PREFIX");
    command.option("--endpoint", "URL", options.endpoint, "The server; by default AWS_ENDPOINT_URL, or else Amazon's");
    command.flag("--dry-run", options.dry_run, "List what would be done, and change nothing");
    command.flag("--prune", options.prune, "Delete built files that neither this release nor the previous one names");
    return [flags](bool json) { return run_sync(*flags, json); };
}

}  // namespace shipshape::cli
