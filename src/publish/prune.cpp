#include "publish/prune.h"

#include "formats/manifest.h"

namespace shipshape {

std::vector<std::string> prunable(const std::map<std::string, std::uint64_t>& stored,
                                  const std::set<std::string>& kept) {
    const auto belongs_to_another = [&](const std::string& key) {
        for (std::size_t slash = key.find('/'); slash != std::string::npos; slash = key.find('/', slash + 1)) {
            if (stored.contains(key.substr(0, slash + 1) + manifest_name)) return true;
        }
        return false;
    };
    std::vector<std::string> keys;
    for (const auto& [key, size] : stored) {
        if (is_hashed_name(key) && !kept.contains(key) && !belongs_to_another(key)) keys.push_back(key);
    }
    return keys;
}

}  // namespace shipshape
