#pragma once

#include <string>

#include "base/files.h"
#include "base/json.h"
#include "formats/manifest.h"
#include "model/model.h"
#include "shipshape/build.h"
#include "shipshape/verify.h"

namespace shipshape::test {

/// A temporary folder with `src`, `out` and `cache` in it, removed when this goes.
class Workspace {
public:
    Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    ~Workspace();

    /// Writes a file under `src`, and returns its path.
    Path put(const std::string& name, const Model& model) const;
    Path put(const std::string& name, std::string_view bytes) const;

    [[nodiscard]] BuildOptions build_options() const;
    BuildReport build() const;
    [[nodiscard]] VerifyReport verify(bool deep = true) const;

    [[nodiscard]] Manifest manifest() const;
    [[nodiscard]] Json sidecar(const std::string& id) const;

    /// A built file, read back: a LOD, or the shared clips.
    [[nodiscard]] Model lod(const std::string& id, int tier = 1024) const;
    [[nodiscard]] Model animations(const std::string& id) const;

    Path root;
    Path src;
    Path out;
};

Model read_glb(const Path& path);

/// The rules of every failure and error in a report.
std::vector<std::string> failed_rules(const VerifyReport& report);

}  // namespace shipshape::test

namespace shipshape {

/// So that GoogleTest shows a problem as text.
inline std::ostream& operator<<(std::ostream& stream, const Problem& problem) {
    return stream << problem.rule << ": " << to_text(problem);
}

}  // namespace shipshape
