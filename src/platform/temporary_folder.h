#pragma once

#include "platform/system.h"

namespace shipshape {

/// A new folder, by default in the system's temporary one, removed with all in it when this goes.
class TemporaryFolder {
public:
    explicit TemporaryFolder(const Path& parent = temporary_root(), const std::string& stem = "shipshape");
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

}  // namespace shipshape
