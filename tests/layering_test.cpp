#include <filesystem>
#include <fstream>
#include <map>

#include <gmock/gmock.h>

namespace shipshape::test {
namespace {

namespace fs = std::filesystem;

/// The row of each folder under `src`. Some have no code yet.
const std::map<std::string, int> row_of{
    {"base", 0},   {"model", 1},  {"gltf", 2},     {"image", 2},    {"net", 2},      {"geometry", 3}, {"contract", 4},
    {"edit", 5},   {"render", 5}, {"import", 6},   {"package", 6},  {"optimize", 6}, {"sprite", 6},   {"prepare", 7},
    {"verify", 8}, {"build", 9},  {"controls", 9}, {"publish", 10}, {"serve", 10},   {"cli", 11}};

/// The public headers, `shipshape/`, hold only plain declarations, which every folder may use.
bool may_include(const std::string& folder, const std::string& other) {
    if (other == folder || other == "shipshape") return true;
    if (!row_of.contains(folder) || !row_of.contains(other)) return false;
    // The gate must not share a mistake with what it judges, even by way of `prepare`.
    if (other == "optimize" && row_of.at(folder) <= row_of.at("verify")) return false;
    return row_of.at(other) < row_of.at(folder);
}

void expect_layered(const fs::path& root) {
    int includes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
        if (!entry.is_regular_file()) continue;
        const std::string folder = entry.path().lexically_relative(root).begin()->string();
        EXPECT_TRUE(row_of.contains(folder) || folder == "shipshape") << folder << " is in no row";
        std::ifstream file(entry.path());
        for (std::string line; std::getline(file, line);) {
            const std::size_t start = line.find_first_of("\"<") + 1;
            if (!line.starts_with("#include ") || start == 0) continue;
            const std::string other = line.substr(start, line.find('/') - start);
            if (line[start - 1] == '<' && !fs::is_directory(fs::path(SHIPSHAPE_ROOT) / "src" / other)) continue;
            ++includes;
            EXPECT_TRUE(may_include(folder, other)) << entry.path() << ": " << line;
        }
    }
    EXPECT_GT(includes, 0);
}

TEST(Layering, AFolderIncludesOnlyFromTheRowsAboveItsOwn) {
    expect_layered(fs::path(SHIPSHAPE_ROOT) / "src");
}

TEST(Layering, ThePublicHeadersIncludeNothingPrivate) {
    expect_layered(fs::path(SHIPSHAPE_ROOT) / "include");
}

TEST(Layering, TheRuleRefusesNeighboursLowerRowsAndTheOptimiserInTheGate) {
    EXPECT_TRUE(may_include("build", "optimize"));
    EXPECT_FALSE(may_include("verify", "optimize"));
    EXPECT_FALSE(may_include("gltf", "image"));
    EXPECT_FALSE(may_include("model", "geometry"));
}

}  // namespace
}  // namespace shipshape::test
