#include "shipshape/trim.h"

#include <memory>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/output.h"

namespace shipshape::cli {
namespace {

struct TrimFlags {
    TrimOptions options;
    std::string built;
};

Status run_trim(TrimFlags& flags, bool json) {
    flags.options.built = flags.built;
    const TrimReport report = trim(flags.options);
    std::string text;
    for (std::size_t i = 0; report.dry_run && !flags.built.empty() && i < report.deleted.size(); ++i)
        text += printable(report.deleted[i]) + "\n";
    text +=
        fmt::format("{} {} ({}) from {}, and {} {}.\n", report.dry_run ? "Would delete" : "Deleted",
                    counted(report.deleted.size(), "file"), byte_size(report.deleted_bytes),
                    printable(report.folder.string()), report.dry_run ? "keep" : "kept", byte_size(report.kept_bytes));
    print(json ? to_json(report) : text);
    return Status::fine;
}

}  // namespace

Action define_trim(Command& command) {
    const auto flags = std::make_shared<TrimFlags>();
    command.describe("Delete the files of earlier builds, or old entries of the cache",
                     "  shipshape trim out --days 7\n  shipshape trim --max-size 2000");
    command.option("OUT", "", flags->built, "A built folder; without it, the cache is trimmed");
    command.option("--cache", "DIR", flags->options.cache, "By default ~/.cache/shipshape");
    command.count("--days", "N", flags->options.days, "Keep what is newer than this; of a cache, delete what is not");
    command.count("--max-size", "MB", flags->options.max_size_mb, "Of a cache; 5000 unless --days is given");
    command.flag("--dry-run", flags->options.dry_run, "Say what would be deleted, and change nothing");
    return [flags](bool json) { return run_trim(*flags, json); };
}

}  // namespace shipshape::cli
