#include "verify/store.h"

#include "base/files.h"

namespace shipshape {
namespace {

class FolderStore final : public Store {
public:
    explicit FolderStore(Path folder) : folder_(std::move(folder)) {}

    [[nodiscard]] std::string locate(const std::string& path) const override { return (folder_ / path).string(); }

    std::optional<Fetched> whole(const std::string& path) override {
        if (!std::filesystem::exists(folder_ / path)) return std::nullopt;
        const Blob bytes = read_file(folder_ / path);
        return Fetched{bytes, bytes.size()};
    }

private:
    Path folder_;
};

}  // namespace

std::unique_ptr<Store> open_folder_store(const std::string& folder) {
    return std::make_unique<FolderStore>(folder);
}

}  // namespace shipshape
