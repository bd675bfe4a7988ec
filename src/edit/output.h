#pragma once

#include <filesystem>
#include <string>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace shipshape {

/// Refuses an output with the wrong extension, and one that would replace its source unasked.
inline void check_output(const Path& source, const Path& output, const std::string& extension, bool overwrite) {
    if (lower_case(output.extension().string()) != extension) {
        throw Error(
            {output.string(), "bad-usage", "the name of this output must end in " + extension, "give it such a name"});
    }
    if (std::error_code absent; std::filesystem::equivalent(source, output, absent) && !overwrite)
        fail("the output is the source itself", "name another file, or add --overwrite");
}

/// For a command that makes a model, a preview or a saved setting from one source.
void check_outputs(const std::string& command, const auto& options) {
    if (std::filesystem::is_directory(options.source))
        fail(command + " takes one model, and this is a folder", "name one model file");
    if (options.output.empty() && options.preview.empty() && !options.save)
        fail("there is nothing to write", "add -o OUT.glb, --preview FILE.png or --save");
    if (!options.output.empty()) check_output(options.source, options.output, ".glb", options.overwrite);
    if (!options.preview.empty()) check_output(options.source, options.preview, ".png", false);
    if (std::error_code absent; options.save && std::filesystem::equivalent(options.source, options.output, absent))
        fail("what is saved is repeated on the untouched source, which this would replace",
             "use either --save or --overwrite");
}

}  // namespace shipshape
