#include "import/downloads.h"

#include "base/folders.h"
#include "base/progress.h"
#include "base/shell.h"
#include "base/text.h"
#include "contract/humanoid.h"
#include "edit/bind_pose.h"
#include "edit/clip_file.h"
#include "import/model_format.h"
#include "import/zip.h"
#include "platform/threads.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

Download read_rig(const DownloadFiles::File& file, const MergeOptions& options, bool owns_folder) {
    Download download = read_download(file.path, file.root, owns_folder);
    for (Node& node : download.model.nodes) {
        if (const auto mapped = options.bones.find(node.name); mapped != options.bones.end())
            declare_bone(node, mapped->second);
    }
    if (stand_in_bind_pose(download.model)) {
        download.warnings.push_back(
            {"", "bind-pose",
             "its bones were saved in some pose, and are put back in the one that its skin was bound in",
             "none is needed"});
    }
    return download;
}

/// A file that may be the character.
struct CharacterClaim {
    /// The best has a skinned mesh, and is called a character or has no clip of its own.
    std::tuple<bool, bool, bool, bool, bool, std::size_t> merit;
    std::size_t skinned_triangles = 0;  ///< Equal for files that hold one character.
};

CharacterClaim weigh(const Download& download, const DownloadFiles::File& file) {
    const Model& model = download.model;
    const bool is_skinned = std::ranges::any_of(model.nodes, [](const Node& node) { return node.skin >= 0; });
    const auto plays = [](const Clip& clip) { return duration_s(clip) > start_s(clip); };
    const bool is_named = lower_case(download.path.stem().string()).find("character") != std::string::npos;
    const std::size_t triangles = drawn_triangles(model);
    return {{file.is_first_source && triangles > 0, is_skinned, triangles > 0, std::ranges::none_of(model.clips, plays),
             is_named, triangles},
            is_skinned && file.is_first_source ? triangles : 0};
}

/// Where files hold different characters, the one that most of them hold; but a file called `character` stands.
std::size_t choose_character(const std::vector<CharacterClaim>& candidates,
                             const std::vector<DownloadFiles::File>& files, Problems& warnings) {
    std::map<std::size_t, std::size_t> votes;
    for (const CharacterClaim& candidate : candidates)
        votes[candidate.skinned_triangles] += candidate.skinned_triangles > 0 ? 1 : 0;
    const auto is_called_so = [&](std::size_t i) { return lower_case(files[i].path.stem().string()) == "character"; };
    const auto rank = [&](std::size_t i) {
        const std::size_t own = votes[candidates[i].skinned_triangles];
        return std::tuple(own > 0 && is_called_so(i), own, candidates[i].merit);
    };
    const std::size_t best = std::ranges::max(std::views::iota(std::size_t{0}, files.size()), {}, rank);
    std::vector<std::string> others;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (candidates[i].skinned_triangles > 0 &&
            candidates[i].skinned_triangles != candidates[best].skinned_triangles)
            others.push_back(files[i].path.filename().string());
    }
    if (others.empty() || is_called_so(best)) return best;
    warnings.push_back({"", "several-characters",
                        "its character, which is in " + counted(votes[candidates[best].skinned_triangles], "file") +
                            ", was taken; another is in " + some_of(others),
                        "if that other one is meant, add --character " + shell_word(others.front())});
    return best;
}

DownloadFiles::File named_character(const std::vector<DownloadFiles::File>& files, const MergeOptions& options) {
    for (const DownloadFiles::File& file : files) {
        if (fs::exists(file.root / options.character)) return {file.root / options.character, file.root};
    }
    const auto namesake = std::ranges::find(files, options.character,
                                            [](const DownloadFiles::File& file) { return file.path.filename(); });
    if (namesake != files.end()) return *namesake;
    const Path& root = files.front().root;
    return {options.character,
            is_inside(options.character, root) ? root : fs::absolute(options.character).parent_path()};
}

}  // namespace

DownloadFiles::DownloadFiles(const MergeOptions& options, const Path& output) {
    std::vector<Path> sources = options.more_sources;
    sources.insert(sources.begin(), options.source);
    for (const Path& source : sources) {
        if (!fs::exists(source))
            throw Error({source.string(), "unreadable", "there is no such file or folder", "check the path"});
        const std::size_t before = files_.size();
        naming_archives([&] {
            add(source, fs::is_directory(source) ? source : fs::absolute(source).parent_path(),
                output.empty() || is_inside(source, output) ? Path() : output, &source == sources.data());
        });
        if (files_.size() == before)
            throw Error({source.string(), "no-assets", "there is no .glb, .gltf, .fbx, .obj or .vrm in it",
                         "download it in one of those formats"});
    }
}

void DownloadFiles::add(const Path& source, const Path& root, const Path& output, bool is_first_source) {
    if (fs::is_directory(source)) {
        std::map<Path, Path> by_stem;
        for (const Path& file : visible_files(source)) {
            if (!format_named(file) || (!output.empty() && is_inside(file, output))) continue;
            // `tank.zip` is not needed beside the `tank` that it was unpacked to.
            if (format_named(file) == ModelFormat::zip && fs::is_directory(Path(file).replace_extension())) continue;
            Path& best = by_stem.try_emplace(Path(file).replace_extension(), file).first->second;
            if (format_named(file) < format_named(best)) best = file;
        }
        std::vector<Path> files;
        files.reserve(by_stem.size());
        for (const auto& [stem, file] : by_stem) files.push_back(file);
        std::ranges::sort(files);
        for (const Path& file : files) add(file, root, output, is_first_source);
    } else if (about_file(source.string(), [&] { return format_of(source); }) == ModelFormat::zip &&
               std::ranges::count(folders_, root, &TemporaryFolder::path) == 0) {
        const Path folder = folders_.emplace_back().path();
        archives_.push_back(source);
        about_file(source.string(), [&] { unpack_zip(read_file(source).view(), folder); });
        add(folder, folder, {}, is_first_source);
    } else {
        files_.push_back({source, root, is_first_source});
    }
}

std::string DownloadFiles::shown(std::string text) const {
    for (std::size_t i = 0; i < archives_.size(); ++i)
        text = replaced(text, folders_[i].path().string(), archives_[i].string());
    return text;
}

void DownloadFiles::naming_archives(const std::function<void()>& work) const {
    try {
        work();
    } catch (const Error& error) {
        const Problem& problem = error.problem();
        throw Error({shown(problem.file), problem.rule, shown(problem.message), shown(problem.remedy)});
    }
}

std::vector<Download> read_downloads(const DownloadFiles& found, const MergeOptions& options) {
    const std::vector<DownloadFiles::File>& files = found.files();
    std::vector<Download> downloads(files.size());
    std::vector<CharacterClaim> candidates(files.size());
    Progress progress(options.on_progress, files.size());
    // Each may hold its own copy of the mesh and textures, which is let go at once.
    parallel_for(files.size(), [&](std::size_t i) {
        Download& download = downloads[i] = read_rig(files[i], options, false);
        candidates[i] = weigh(download, files[i]);
        download.model = make_clip_file(download.model, std::move(download.model.clips));
        std::erase_if(download.warnings, [](const Problem& warning) { return warning.rule != "tracks-dropped"; });
        progress.advance();
    });
    Problems warnings;
    const DownloadFiles::File chosen = options.character.empty() ? files[choose_character(candidates, files, warnings)]
                                                                 : named_character(files, options);
    Download character =
        read_rig(chosen, options, fs::is_directory(options.source) || !is_inside(options.source, chosen.root));
    if (drawn_triangles(character.model) == 0) {
        throw Error({(options.character.empty() ? options.source : chosen.path).string(), "no-character",
                     "there is no mesh in it to be the character",
                     "download the character too, with its skin, or name it with --character"});
    }
    add_problems(character.warnings, std::move(warnings), "");
    std::erase_if(downloads, [&](const Download& download) { return fs::equivalent(download.path, chosen.path); });
    downloads.insert(downloads.begin(), std::move(character));
    return downloads;
}

}  // namespace shipshape
