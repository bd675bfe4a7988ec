#include "serve/upload.h"

#include "base/text.h"

namespace shipshape {

Problem UploadFolder::as_uploaded(Problem problem) const {
    const Path whole = std::filesystem::absolute(path());
    for (std::string* text : {&problem.file, &problem.message, &problem.remedy}) {
        for (const Path& folder : {std::filesystem::weakly_canonical(whole), whole, path()})
            *text = replaced(replaced(*text, (folder / "").string(), ""), folder.string(), "what was sent");
    }
    return problem;
}

Problem meshless(const std::string& file) {
    return {file, "no-mesh", "it has no mesh, so there would be nothing to show",
            "if it is a file of clips, drop it in the gallery together with its character"};
}

}  // namespace shipshape
