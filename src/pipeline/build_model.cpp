#include "base/error.h"
#include "base/files.h"
#include "base/folders.h"
#include "base/text.h"
#include "platform/temporary_folder.h"
#include "shipshape/build.h"

namespace shipshape {
namespace {

Problem without_root(Problem problem, const Path& root) {
    for (std::string* text : {&problem.file, &problem.message, &problem.remedy})
        *text = replaced(*text, root.string(), "");
    return problem;
}

}  // namespace

BuiltModel build_model(const std::string& name, const Files& sources, BuildOptions options) {
    BuiltModel built;
    or_throw([&] {
        if (!sources.contains(name))
            throw Error({name, "bad-usage", "it is not among the sources", "name one of them"});
        // The readers of every format look for a model's companions in its folder.
        const TemporaryFolder folder;
        const Path root = folder.path() / "sources" / "";
        for (const auto& [path, bytes] : sources) {
            if (leads_outside(path))
                throw Error({path, "bad-usage", "it is not a path inside a folder", "leave out any root and .."});
            write_file(root / path, bytes, Durability::process_crash);
        }
        options.source = root / name;
        options.output = folder.path() / "built";
        if (const std::optional<Problem> error = attempt("", [&] { built.report = build(options); }))
            throw Error(without_root(*error, root));
        if (!built.report.errors.empty()) throw Error(without_root(built.report.errors.front(), root));
        for (Problem& warning : built.report.warnings) warning = without_root(warning, root);
        for (const Path& file : visible_files(options.output)) {
            const Blob bytes = read_file(file);
            append(built.files[file.lexically_relative(options.output).generic_string()], bytes.view());
        }
    });
    return built;
}

}  // namespace shipshape
