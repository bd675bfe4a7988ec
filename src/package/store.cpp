#include "package/store.h"

#include <set>

#include "base/error.h"
#include "base/field.h"
#include "base/hash.h"
#include "package/atomic_change.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;

constexpr const char* steps_name = "steps.json";
constexpr const char* start_afresh = "delete the folder .shipshape-history, which loses only the steps to undo";

std::optional<Blob> read_if_there(const Path& path) {
    return fs::exists(path) ? std::optional(read_file(path)) : std::nullopt;
}

std::string hash_of(const std::optional<Blob>& bytes) {
    return bytes ? content_hash(bytes->view()) : "";
}

void put(const Path& path, const std::optional<Blob>& bytes) {
    if (!bytes) {
        fs::remove(path);
    } else if (!file_holds(path, bytes->view())) {
        write_file(path, bytes->view());
    }
}

}  // namespace

PackageStore::PackageStore(const Path& document)
    : folder_(lasting_path(document.parent_path())),
      document_name_(document.filename()),
      history_(folder_ / history_name),
      lock_(folder_) {
    files_.document = read_if_there(folder_ / document_name_);
    if (document_name_ == package_document_name) files_.model = read_if_there(folder_ / package_model_name);
    read_history();
}

PackageStore::State PackageStore::state_of(const PackageFiles& files, std::string label) {
    return {std::move(label), hash_of(files.document), hash_of(files.model)};
}

std::string PackageStore::version() const {
    return Hasher().add(states_[at_].document).add(states_[at_].model).hex();
}

void PackageStore::require_version(const std::string& version) const {
    if (version.empty() || version == this->version()) return;
    throw Error({"", "changed-meanwhile", "it was changed elsewhere in the meantime, so this was not done",
                 "look at it as it is now, and do this again if you still want it"});
}

void PackageStore::read_history() {
    const State now = state_of(files_, "edit by hand");
    const Path path = history_ / steps_name;
    if (!fs::exists(path)) {
        states_ = {now};
        return;
    }
    int leaving = -1;
    about_file(path.string(), [&] {
        const Json json = parse_json(read_file(path).view());
        const Field root(json, start_afresh);
        if (root["version"].whole() != 1)
            fail("it is of a version that this release does not read", "upgrade Shipshape");
        if (root["of"].text() != document_name_)
            fail("it is the history of " + root["of"].text(), "keep a scene and a package in folders of their own");
        for (const Field& step : root["steps"].items())
            states_.push_back({step["label"].text(), step["document"].text(), step["model"].text()});
        at_ = root["at"].index(states_.size());
        leaving = root["leaving"].index_or_none(states_.size());
    });
    if (now.has_files_of(states_[at_])) return;
    // A crash came between the record of a step and its files, or, where folders cannot be swapped, between the two
    // files.
    if (leaving >= 0 && now.has_files_of(states_[leaving])) {
        at_ = leaving;
    } else if (leaving >= 0 && now.model == states_[at_].model && now.document == states_[leaving].document) {
        files_ = recall(states_[at_]);
        install(folder_, files_);
    } else {
        states_.resize(++at_);
        states_.push_back(now);
        is_edited_by_hand_ = true;
    }
}

void PackageStore::write_history(std::optional<std::size_t> leaving) const {
    OrderedJson json{{"version", 1}, {"of", document_name_.string()}, {"at", at_}};
    if (leaving) json["leaving"] = *leaving;
    for (const State& state : states_)
        json["steps"].push_back({{"label", state.label}, {"document", state.document}, {"model", state.model}});
    write_file(history_ / steps_name, bytes_of(to_pretty_text(json)));
}

void PackageStore::keep(const PackageFiles& files) const {
    put(history_ / ".gitignore", blob_of("*\n"));
    for (const std::optional<Blob>& bytes : {files.document, files.model}) {
        if (bytes) put(history_ / hash_of(bytes), bytes);
    }
}

PackageFiles PackageStore::recall(const State& state) const {
    const auto load = [&](const std::string& hash) {
        std::optional<Blob> bytes = hash.empty() ? std::nullopt : read_if_there(history_ / Path(hash).filename());
        if (hash_of(bytes) != hash)
            throw Error({history_.string(), "bad-input", "a file of that step is missing or damaged", start_afresh});
        return bytes;
    };
    return {load(state.document), load(state.model)};
}

void PackageStore::install(const Path& folder, const PackageFiles& files) const {
    if (document_name_ == package_document_name) put(folder / package_model_name, files.model);
    put(files.document ? behind_links(folder / document_name_) : folder / document_name_, files.document);
}

void PackageStore::go_to(std::size_t step, const PackageFiles& files) {
    keep(files_);
    keep(files);
    const std::size_t leaving = std::exchange(at_, step);
    write_history(leaving);
    const bool is_one_file =
        states_[step].model == states_[leaving].model || states_[step].document == states_[leaving].document;
    if (is_one_file || !change_at_once(folder_, [&](const Path& folder) { install(folder, files); }))
        install(folder_, files);
    files_ = files;
    // The change is made, and what is left only tidies up.
    attempt("", [&] {
        write_history(std::nullopt);
        forget_unused();
    });
}

void PackageStore::forget_unused() const {
    std::set<Path> used{steps_name, ".gitignore"};
    for (const State& state : states_) used.insert({state.document, state.model});
    for (const fs::directory_entry& entry : fs::directory_iterator(history_)) {
        if (!used.contains(entry.path().filename())) fs::remove(entry.path());
    }
}

bool PackageStore::commit(const PackageFiles& files, const std::string& label) {
    State next = state_of(files, label);
    if (next.has_files_of(states_[at_])) {
        if (is_edited_by_hand_) go_to(at_, files);
        return false;
    }
    states_.resize(at_ + 1);
    states_.push_back(std::move(next));
    go_to(at_ + 1, files);
    return true;
}

std::string PackageStore::travel(int way) {
    const std::vector<std::string> steps = labels(way);
    if (steps.empty())
        fail(way < 0 ? "there is nothing to undo" : "there is nothing to redo",
             "shipshape package show lists the steps");
    const std::size_t step = way < 0 ? at_ - 1 : at_ + 1;
    go_to(step, recall(states_[step]));
    return steps.front();
}

std::vector<std::string> PackageStore::labels(int way) const {
    std::vector<std::string> found;
    for (std::size_t step = way < 0 ? at_ : at_ + 1; step > 0 && step < states_.size(); step += way)
        found.push_back(states_[step].label);
    return found;
}

}  // namespace shipshape
