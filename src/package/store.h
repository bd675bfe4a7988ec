#pragma once

#include <optional>
#include <string>
#include <vector>

#include "package/document.h"

namespace shipshape {

/// The bytes of a package or a scene. Either may be absent.
struct PackageFiles {
    std::optional<Blob> document;
    std::optional<Blob> model;
};

/// The files of one package or scene, and their history. It holds the folder's lock while it lives.
class PackageStore {
public:
    /// Makes the folder if there is none.
    explicit PackageStore(const Path& document);

    [[nodiscard]] const PackageFiles& files() const { return files_; }

    /// Changes whenever the files do.
    [[nodiscard]] std::string version() const;

    /// Refuses a change that was made on another version. An empty one stands for any.
    void require_version(const std::string& version) const;

    /// Replaces the files as one step. Returns false if they are the same.
    bool commit(const PackageFiles& files, const std::string& label);

    /// Goes one step back (-1) or forward (1), and returns that step's label.
    std::string travel(int way);

    /// Of the steps that way, the nearest first.
    [[nodiscard]] std::vector<std::string> labels(int way) const;

private:
    /// The files after a step, by their hashes; empty for one that is absent.
    struct State {
        std::string label;
        std::string document;
        std::string model;

        [[nodiscard]] bool has_files_of(const State& other) const {
            return document == other.document && model == other.model;
        }
    };

    static State state_of(const PackageFiles& files, std::string label);
    void read_history();
    void write_history(std::optional<std::size_t> leaving) const;
    void keep(const PackageFiles& files) const;
    [[nodiscard]] PackageFiles recall(const State& state) const;
    void go_to(std::size_t step, const PackageFiles& files);
    void install(const Path& folder, const PackageFiles& files) const;
    void forget_unused() const;

    Path folder_;
    Path document_name_;
    Path history_;
    FolderLock lock_;
    PackageFiles files_;
    std::vector<State> states_;
    std::size_t at_ = 0;
    bool is_edited_by_hand_ = false;  ///< So the last state is not on record yet.
};

}  // namespace shipshape
