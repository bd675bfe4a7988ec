#pragma once

#include <deque>

#include "import/download.h"
#include "platform/temporary_folder.h"
#include "shipshape/merge.h"

namespace shipshape {

/// The model files under some folders, files and archives. Archives stay unpacked while this lives.
class DownloadFiles {
public:
    struct File {
        Path path;
        Path root;
        bool is_first_source = true;
    };

    /// Nothing under `output` is among them. Of files that differ only in their format, one is.
    DownloadFiles(const MergeOptions& options, const Path& output);

    [[nodiscard]] const std::vector<File>& files() const { return files_; }

    /// `text`, with the paths of unpacked files as their owner knows them: `knight.zip/walk.fbx`.
    [[nodiscard]] std::string shown(std::string text) const;

    /// Runs `work`, and shows paths so in any error.
    void naming_archives(const std::function<void()>& work) const;

private:
    void add(const Path& source, const Path& root, const Path& output, bool is_first_source);

    std::vector<File> files_;
    std::deque<TemporaryFolder> folders_;
    std::vector<Path> archives_;  ///< For each of those.
};

/// The character first, whole; then the other files in order, each with only its nodes, skins and clips.
std::vector<Download> read_downloads(const DownloadFiles& found, const MergeOptions& options);

}  // namespace shipshape
