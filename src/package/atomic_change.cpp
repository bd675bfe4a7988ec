#include "package/atomic_change.h"

#include "base/error.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view twin_prefix = ".shipshape-twin-";

bool link_all(const Path& from, const Path& to) {
    std::error_code error;
    fs::create_directory(to, from, error);
    for (fs::directory_iterator entry(from); !error && entry != fs::directory_iterator(); ++entry) {
        const Path twin = to / entry->path().filename();
        if (!entry->is_symlink() && entry->is_directory()) {
            if (!link_all(entry->path(), twin)) return false;
        } else {
            fs::create_hard_link(entry->path(), twin, error);
        }
    }
    return !error;
}

/// Removes a folder when it goes.
struct Discarded {
    Path folder;

    explicit Discarded(Path path) : folder(std::move(path)) { remove(); }
    Discarded(const Discarded&) = delete;
    Discarded& operator=(const Discarded&) = delete;
    ~Discarded() { remove(); }

    void remove() const {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
    }
};

}  // namespace

bool change_at_once(const Path& folder, const std::function<void(const Path& folder)>& change) {
    const Discarded aside(folder.parent_path() / (std::string(twin_prefix) + folder.filename().string()));
    if (!link_all(folder, aside.folder)) return false;
    const FolderLock lock(aside.folder);
    change(aside.folder);
    if (!exchange_folders(folder, aside.folder)) return false;
    // The twin would do for good. The folder itself goes back for the sake of shells and editors that are in it.
    if (!attempt("", [&] { change(aside.folder); })) exchange_folders(folder, aside.folder);
    return true;
}

Path lasting_path(const Path& folder) {
    Path real = fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder));
    if (!real.has_filename()) real = real.parent_path();
    const std::string name = real.filename().string();
    return name.starts_with(twin_prefix) ? real.parent_path() / name.substr(twin_prefix.size()) : real;
}

}  // namespace shipshape
