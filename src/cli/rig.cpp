#include "shipshape/rig.h"

#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/output.h"
#include "cli/values.h"
#include "formats/settings.h"

namespace shipshape::cli {
namespace {

struct RigFlags {
    RigOptions options;
    std::string source;
    std::string output;
    std::string preview;
    std::string library;
    std::vector<std::string> marks;
};

std::string describe_rig(const RigReport& report, const RigFlags& flags) {
    std::string text = fmt::format("{:<14} {:<30} {}\n", "Joint", "X,Y,Z", "Confidence");
    for (const RiggedJoint& joint : report.joints)
        text += fmt::format("{:<14} {:<30} {:.0f}%\n", joint.name, fmt::format("{}", fmt::join(joint.position, ",")),
                            100 * joint.confidence);
    if (!flags.output.empty()) {
        text +=
            printable(report.clips.empty()
                          ? fmt::format(
                                "Wrote {}. It has no clips; --clips adds placeholders, and shipshape merge real ones.",
                                flags.output)
                          : fmt::format("Wrote {}, with {}.", flags.output, fmt::join(report.clips, ", "))) +
            "\n";
    }
    if (!flags.preview.empty()) text += fmt::format("Wrote {}.\n", printable(flags.preview));
    if (flags.options.save) text += saved_line("rig", report.saved_in);
    return text;
}

Status run_rig(RigFlags& flags, bool json) {
    RigOptions& options = flags.options;
    options.source = flags.source;
    options.output = flags.output;
    options.preview = flags.preview;
    options.library = flags.library;
    options.marks = read_marks(flags.marks);
    const RigReport report = rig(options);
    print_problems("warning", report.warnings);
    print(json ? to_json(report) : describe_rig(report, flags));
    return Status::fine;
}

}  // namespace

Action define_rig(Command& command) {
    const auto flags = std::make_shared<RigFlags>();
    command.describe("Give a humanoid in a T or A pose a skeleton and skin weights",
                     "  shipshape rig statue.glb -o rigged.glb --clips --preview rig.png\n"
                     "  shipshape rig models/ogre.glb --mark LeftElbow@0.42,1.1,0 --save");
    command.required("IN", flags->source, "One model: glTF, FBX, OBJ or ZIP");
    command.option("-o,--output", "PATH", flags->output, "The .glb to write");
    command.flag("--clips", flags->options.clips, "Add placeholder clips: idle, walk, run, attack and death");
    command.repeated("--mark", "JOINT@X,Y,Z", flags->marks, "Pin a joint, in the source's coordinates");
    command.choice("--up", up_names, flags->options.up, "The axis that points up");
    command.choice("--faces", facing_names, flags->options.faces, "The way it faces; by default, as its feet point");
    command.option("--preview", "FILE.png", flags->preview, "Draw the skeleton and the weights, at rest and in poses");
    command.flag("--save", flags->options.save, "Record the rig in shipshape.json, for build to repeat");
    command.option("--src", "DIR", flags->library, "The folder of that file (the nearest above IN that has one)");
    command.flag("--overwrite", flags->options.overwrite, "Allow the output to be the source itself");
    command.number("-j,--jobs", flags->options.threads, "Threads; by default every core");
    return [flags](bool json) { return run_rig(*flags, json); };
}

}  // namespace shipshape::cli
