#pragma once

#include "base/error.h"
#include "base/files.h"
#include "platform/temporary_folder.h"

namespace shipshape {

/// A hidden folder among the sources, where files from the page are tried before any of them lands.
class UploadFolder : public TemporaryFolder {
public:
    explicit UploadFolder(const Path& sources) : TemporaryFolder(sources, ".shipshape-upload") {}

    /// It calls each file as the user does, since this folder will be gone.
    [[nodiscard]] Problem as_uploaded(Problem problem) const;
};

/// The refusal of a model with nothing to show.
Problem meshless(const std::string& file);

}  // namespace shipshape
