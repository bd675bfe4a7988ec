#include "pipeline/memo.h"

#include "base/folders.h"
#include "pipeline/asset_cache.h"

namespace shipshape {
namespace {

constexpr std::size_t stamp_digits = 32;

std::string output_stamp(const AssetRecord& record, const Path& output) {
    std::vector<Path> files;
    for (const std::string& path : files_of(record.listing)) files.push_back(output / path);
    return stamp_of(files);
}

}  // namespace

std::string memo_key(const Source& source, const Recipe& recipe, const Path& output) {
    // What a package places is part of it too.
    if (source.conflict || !source.document.empty()) return "";
    std::vector<Path> files{source.model};
    if (!source.animations.empty()) files.push_back(source.animations);
    if (!std::ranges::all_of(files, has_settled)) return "";
    return recipe_key(source, recipe)
        .add("memo")
        .add(stamp_of(files))
        .add(std::filesystem::absolute(output).string())
        .hex();
}

std::optional<AssetRecord> recall_memo(Cache& cache, const std::string& key, const Path& output) {
    const std::optional<Blob> entry = key.empty() ? std::nullopt : cache.get(key);
    if (!entry) return std::nullopt;
    AssetRecord record = record_from_bytes(entry->view().subspan(stamp_digits));
    return text_of(entry->view()).starts_with(output_stamp(record, output)) ? std::optional(std::move(record))
                                                                            : std::nullopt;
}

void leave_memo(Cache& cache, const std::string& key, const AssetRecord& record, const Path& output) {
    if (key.empty()) return;
    Bytes entry;
    append(entry, bytes_of(output_stamp(record, output)));
    append(entry, to_bytes(record));
    cache.put(key, entry);
}

}  // namespace shipshape
