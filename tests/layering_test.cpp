#include <filesystem>
#include <fstream>
#include <map>
#include <regex>

#include <gmock/gmock.h>

namespace shipshape::test {
namespace {

namespace fs = std::filesystem;

const std::vector<std::vector<std::string>> rows{{"platform"},
                                                 {"base"},
                                                 {"model"},
                                                 {"gltf", "image", "net"},
                                                 {"geometry"},
                                                 {"contract"},
                                                 {"formats"},
                                                 {"edit", "render"},
                                                 {"segment", "rig"},
                                                 {"import"},
                                                 {"cad", "package", "sprite"},
                                                 {"lod", "texture", "anim"},
                                                 {"rebake"},
                                                 {"prepare"},
                                                 {"verify"},
                                                 {"pipeline", "selftest"},
                                                 {"commands", "publish"},
                                                 {"serve"},
                                                 {"cli"}};

/// -1 for a folder that is in none.
int row_of(const std::string& folder) {
    const auto found = std::ranges::find_if(rows, [&](const auto& row) { return std::ranges::count(row, folder) > 0; });
    return found == rows.end() ? -1 : static_cast<int>(found - rows.begin());
}

/// The public headers, `shipshape/`, hold only plain declarations, which every folder may use.
bool may_include(const std::string& folder, const std::string& other) {
    if (other == folder || other == "shipshape") return true;
    // `verify` must not share a mistake with the lossy passes that it judges, even by way of `prepare`.
    const bool is_lossy = row_of(other) == row_of("lod") || other == "rebake";
    if (is_lossy && folder != "rebake" && row_of(folder) <= row_of("verify")) return false;
    return row_of(other) >= 0 && row_of(other) < row_of(folder);
}

/// Any header with an extension that no library here has is taken for the operating system's.
bool may_include_library(const std::string& folder, const std::string& header) {
    static const std::map<std::string, std::regex> own_libraries{
        {"base", std::regex(R"(xxhash\.h)")},
        {"gltf", std::regex(R"(draco/.*|mbedtls/base64\.h)")},
        {"image", std::regex(R"((avif|basisu|webp)/.*|(png|turbojpeg|zlib|zstd)\.h)")},
        {"net", std::regex("curl/.*")},
        {"geometry", std::regex(R"((libqhull_r|xatlas)/.*|misc/mikktspace\.h)")},
        {"import", std::regex(R"((ufbx|minizip)/.*)")},
        {"cad", std::regex(R"(mbedtls/sha256\.h)")},
        {"serve", std::regex(R"(httplib\.h)")},
        {"cli", std::regex("CLI/.*")}};
    static const std::regex anywhere(R"([a-z_]+|(Eigen|fmt|nlohmann)/.*|meshoptimizer\.h|pugixml\.hpp)");
    const auto own = own_libraries.find(folder);
    return folder == "platform" || std::regex_match(header, anywhere) ||
           (own != own_libraries.end() && std::regex_match(header, own->second));
}

/// Those that the standard headers bring with them, and that differ from one system to the next.
bool calls_the_system(const std::string& line) {
    static const std::regex call(
        R"((^|[^\w.>])(getenv|setenv|system|signal|fopen|popen|fileno|fseeko|mkdtemp|realpath|isatty|sysconf)\(|\b(errno|environ|random_device)\b|\.native\(\))");
    return std::regex_search(line.substr(0, line.find("//")), call);
}

void expect_layered(const fs::path& root) {
    int includes = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
        if (!entry.is_regular_file()) continue;
        const std::string folder = entry.path().lexically_relative(root).begin()->string();
        EXPECT_TRUE(row_of(folder) >= 0 || folder == "shipshape") << folder << " is in no row";
        std::ifstream file(entry.path());
        for (std::string line; std::getline(file, line);) {
            const bool may_call = line.find_first_of("(;") != std::string::npos && folder != "platform";
            EXPECT_FALSE(may_call && calls_the_system(line)) << entry.path() << ": " << line;
            if (!line.starts_with("#include ")) continue;
            const std::size_t start = line.find_first_of("\"<") + 1;
            const std::string header = line.substr(start, line.find_first_of("\">", start) - start);
            ++includes;
            EXPECT_TRUE(line[start - 1] == '<' ? may_include_library(folder, header)
                                               : may_include(folder, header.substr(0, header.find('/'))))
                << entry.path() << ": " << line;
        }
    }
    EXPECT_GT(includes, 0);
}

TEST(Layering, AFolderIncludesOnlyFromTheRowsAboveItsOwnAndOnlyPlatformCallsTheSystem) {
    expect_layered(fs::path(SHIPSHAPE_ROOT) / "src");
}

TEST(Layering, ThePublicHeadersIncludeNothingPrivate) {
    expect_layered(fs::path(SHIPSHAPE_ROOT) / "include");
}

TEST(Layering, TheRuleRefusesNeighboursLowerRowsAndLossyPassesInVerify) {
    EXPECT_TRUE(may_include("pipeline", "lod"));
    EXPECT_FALSE(may_include("verify", "texture"));
    EXPECT_FALSE(may_include("gltf", "image"));
    EXPECT_FALSE(may_include("model", "geometry"));
}

TEST(Layering, TheRuleRefusesSystemHeadersAndCallsAndAnotherFoldersLibrary) {
    EXPECT_TRUE(may_include_library("platform", "unistd.h"));
    EXPECT_FALSE(may_include_library("base", "unistd.h"));
    EXPECT_FALSE(may_include_library("gltf", "curl/curl.h"));
    EXPECT_FALSE(may_include_library("gltf", "mbedtls/ssl.h"));
    EXPECT_TRUE(calls_the_system(R"(const char* home = std::getenv("HOME");)"));
    EXPECT_FALSE(calls_the_system("report.system(1);  // not errno"));
}

}  // namespace
}  // namespace shipshape::test
