#include "support/workspace.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "gltf/read.h"
#include "gltf/write.h"

namespace shipshape::test {

Workspace::Workspace() {
    std::string name = (std::filesystem::temp_directory_path() / "shipshape-test-XXXXXX").string();
    if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
    root = name;
    src = root / "src";
    out = root / "out";
    std::filesystem::create_directory(src);
}

Workspace::~Workspace() {
    std::error_code ignored;
    std::filesystem::remove_all(root, ignored);
}

Path Workspace::put(const std::string& name, const Model& model) const {
    return put(name, text_of(write_glb(model)));
}

Path Workspace::put(const std::string& name, std::string_view bytes) const {
    write_file(src / name, bytes_of(bytes), Durability::process_crash);
    return src / name;
}

BuildOptions Workspace::build_options() const {
    return {.source = src, .output = out, .cache = (root / "cache").string()};
}

BuildReport Workspace::build() const {
    return shipshape::build(build_options());
}

VerifyReport Workspace::verify(bool deep) const {
    return shipshape::verify({.source = src, .shipped = out.string(), .deep = deep});
}

Manifest Workspace::manifest() const {
    return read_manifest(read_file(out / manifest_name).view());
}

Json Workspace::sidecar(const std::string& id) const {
    return parse_json(read_file(out / manifest().assets.at(id).sidecar).view());
}

Model Workspace::lod(const std::string& id, int tier) const {
    const std::vector<ManifestLod> lods = manifest().assets.at(id).models;
    return read_glb(out / lods.at(std::ranges::find(lods, tier, &ManifestLod::tier) - lods.begin()).path);
}

Model Workspace::animations(const std::string& id) const {
    return read_glb(out / manifest().assets.at(id).animations);
}

Model read_glb(const Path& path) {
    return read_model(open_gltf(read_file(path))).model;
}

std::vector<std::string> failed_rules(const VerifyReport& report) {
    std::vector<std::string> rules;
    rules.reserve(report.errors.size());
    for (const Problem& error : report.errors) rules.push_back(error.rule);
    for (const FileVerdict& file : report.files) {
        for (const Problem& failure : file.failures) rules.push_back(failure.rule);
    }
    return rules;
}

}  // namespace shipshape::test
