#pragma once

#include "platform/files.h"

namespace shipshape {

/// A new folder, by default in the system's temporary one, removed with all in it when this goes.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const Path& parent = std::filesystem::temp_directory_path(),
                             const std::string& stem = "shipshape");
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

}  // namespace shipshape
