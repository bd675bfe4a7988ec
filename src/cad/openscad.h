#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "cad/script.h"
#include "cad/staging_folder.h"
#include "platform/process.h"
#include "shipshape/cad.h"

namespace shipshape::scad {

/// Something for OpenSCAD to draw.
struct Export {
    std::string subject;  ///< For messages.
    std::string script;
};

/// Runs the real program on a staging_folder. Results are cached by the script, the staged files and the program's
/// version.
class OpenScad {
public:
    OpenScad(const StagingFolder& staging, Cache& cache, const CadOptions& options);

    /// Runs the steps without making geometry, which takes moments, and so finds most errors before any slow export.
    /// Returns the value of each expression, by its path.
    Values try_out(const std::vector<Step>& steps, const Variables& variables);

    /// A clean solid for each. They are begun in order and run side by side, and the first error ends them all.
    std::vector<Surface> draw(const std::vector<Export>& exports);

    std::string version;
    std::atomic<std::size_t> runs = 0;
    std::atomic<std::size_t> cache_hits = 0;
    [[nodiscard]] Problems warnings() const;

private:
    /// What a run printed, and the file that it wrote.
    struct Outcome {
        std::string log;
        Blob file;
    };
    using Blame = std::function<std::string(const std::string& log_so_far, const std::string& line)>;

    /// Empty when it was ended for another's error.
    std::optional<Outcome> run(const std::string& script, const std::string& format, const Blame& blame);
    void judge_log(const std::string& log, const std::string& job, const Blame& blame);
    void refuse_unlisted(const Path& dependencies, const std::string& subject) const;

    const StagingFolder& staging_;
    Cache& cache_;
    const CadOptions& options_;
    std::string program_;
    std::string inputs_hash_;
    std::atomic<bool> has_failed_ = false;
    std::mutex mutex_;
    std::set<std::string> warnings_;
};

}  // namespace shipshape::scad
