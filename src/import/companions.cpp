#include "import/companions.h"

#include "base/file_kind.h"
#include "base/text.h"
#include "contract/names.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

bool is_picture(const Path& file) {
    const std::string extension = lower_case(file.extension().string());
    return extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".webp";
}

/// Of one folder: its folders, or else its files, in order.
void add_entries(const Path& folder, bool wants_folders, std::vector<Path>& paths) {
    std::vector<Path> own;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (!entry.path().filename().string().starts_with('.') &&
            (wants_folders ? entry.is_directory(ignored) : entry.is_regular_file(ignored)))
            own.push_back(entry.path());
    }
    std::ranges::sort(own);
    paths.insert(paths.end(), own.begin(), own.end());
}

}  // namespace

Companions::Companions(const Path& model, Path root)
    : folder_(fs::absolute(model).parent_path()), root_(std::move(root)) {}

/// The nearest first.
const std::vector<Path>& Companions::nearby() {
    if (nearby_) return *nearby_;
    std::vector<Path>& files = nearby_.emplace();
    add_entries(folder_, false, files);
    for (Path folder = folder_; folder == folder_ || is_inside(folder, root_); folder = folder.parent_path()) {
        std::vector<Path> folders;
        add_entries(folder, true, folders);
        for (const Path& other : folders) {
            const std::string name = lower_case(other.filename().string());
            if (name.starts_with("tex") || name.starts_with("material") || name == "maps" || name == "images" ||
                name == "sourceimages" || (name.ends_with(".fbm") && folder == folder_))
                add_entries(other, false, files);
        }
        if (!folder.has_relative_path()) break;
    }
    std::erase_if(files, [&](const Path& file) { return !is_inside(file, root_) && !is_inside(file, folder_); });
    return files;
}

Path Companions::find(const std::string& name, bool is_image) {
    std::string written = name.substr(0, name.find('\0'));
    std::ranges::replace(written, '\\', '/');
    const Path wanted(written);
    const auto serves = [&](const Path& file) { return !is_image || is_picture(file); };
    if (std::error_code absent; wanted.is_relative() && serves(wanted) &&
                                fs::is_regular_file(folder_ / wanted, absent) &&
                                (is_inside(folder_ / wanted, root_) || is_inside(folder_ / wanted, folder_)))
        return folder_ / wanted;
    for (const Path& file : nearby()) {
        if (serves(file) && lower_case(file.filename().string()) == lower_case(wanted.filename().string())) return file;
    }
    // `Old Wood.tga` may have become `Old_Wood.png`, or `Old_Wood.tga.png`.
    const std::array stems{normalised(wanted.stem().string()), normalised(wanted.filename().string())};
    for (const Path& file : nearby()) {
        if (is_image && is_picture(file) && !stems[0].empty() &&
            std::ranges::count(stems, normalised(file.stem().string())) > 0)
            return file;
    }
    return {};
}

Blob Companions::read(const Path& path) {
    Blob bytes = read_file(path);
    refuse_placeholder(bytes.view(), path.filename().string());
    read_paths.push_back(path);
    read_bytes += bytes.size();
    read_hash.add(bytes.view());
    return bytes;
}

std::vector<Path> Companions::pictures() {
    std::vector<Path> found;
    std::ranges::copy_if(nearby(), std::back_inserter(found), is_picture);
    return found;
}

}  // namespace shipshape
