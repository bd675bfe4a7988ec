#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace shipshape {

/// The keys of `stored` that may be deleted: named as `build` names files, not among `kept`, and not under another
/// manifest in a deeper folder.
std::vector<std::string> prunable(const std::map<std::string, std::uint64_t>& stored,
                                  const std::set<std::string>& kept);

}  // namespace shipshape
