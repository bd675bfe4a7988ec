#include "shipshape/split.h"

#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/values.h"

namespace shipshape::cli {
namespace {

using Texts = std::vector<std::string>;

struct SplitFlags {
    SplitOptions options;
    std::string source;
    std::string output;
    std::string preview;
    std::string library;
    Texts parts;
    Texts hinges;
    Texts axles;
    Texts ranges;
    Texts includes;
    Texts excludes;
};

/// A flag's value of the form `NAME@numbers:numbers`.
struct Named {
    std::string name;
    std::vector<std::vector<double>> groups;
};

Named read_named(const std::string& text, const char* form, const std::vector<std::vector<std::size_t>>& shapes) {
    const std::size_t at = text.rfind('@');
    if (at == std::string::npos) refuse_value(text, form);
    return {text.substr(0, at), number_groups(text.substr(at + 1), form, shapes)};
}

Coordinates to_coordinates(const std::vector<double>& numbers) {
    return {numbers[0], numbers[1], numbers[2]};
}

std::vector<SplitPart> read_parts(const SplitFlags& flags) {
    std::vector<SplitPart> parts;
    for (const std::string& text : flags.parts) {
        const Named named = read_named(text, "--part NAME@X,Y,Z[:RADIUS][:DX,DY,DZ]", {{3}, {3, 1}, {3, 3}, {3, 1, 3}});
        SplitPart& part = parts.emplace_back(named.name, to_coordinates(named.groups[0]));
        if (named.groups.size() == 1) continue;
        if (named.groups[1].size() == 1) part.radius_m = named.groups[1][0];
        if (named.groups.back().size() == 3) part.direction = to_coordinates(named.groups.back());
    }
    if (flags.hinges.size() != flags.axles.size())
        throw Error({"", "bad-usage", "each --hinge needs an --axle of its own", "give them in pairs"});
    for (std::size_t i = 0; i < flags.hinges.size(); ++i) {
        const Named named = read_named(flags.hinges[i], "--hinge NAME@X,Y,Z", {{3}});
        const auto axle = number_groups(flags.axles[i], "--axle X,Y,Z:DX,DY,DZ", {{3, 3}});
        parts.push_back(
            {named.name, to_coordinates(named.groups[0]), {}, to_coordinates(axle[1]), to_coordinates(axle[0])});
    }
    const auto for_each = [&](const Texts& texts, const char* form, std::size_t count, const auto& apply) {
        for (const std::string& text : texts) {
            const Named named = read_named(text, form, {{count}});
            const auto part = std::ranges::find(parts, named.name, &SplitPart::name);
            if (part == parts.end()) {
                throw Error({"", "bad-usage", "no --part or --hinge is called " + json_string(named.name),
                             "give that part too, or correct the name"});
            }
            apply(*part, named.groups[0]);
        }
    };
    using Numbers = const std::vector<double>&;
    for_each(flags.ranges, "--range NAME@MIN,MAX", 2, [](SplitPart& p, Numbers n) { p.range_deg = {n[0], n[1]}; });
    for_each(flags.includes, "--include NAME@X,Y,Z", 3,
             [](SplitPart& p, Numbers n) { p.include.push_back(to_coordinates(n)); });
    for_each(flags.excludes, "--exclude NAME@X,Y,Z", 3,
             [](SplitPart& p, Numbers n) { p.exclude.push_back(to_coordinates(n)); });
    return parts;
}

std::string to_text(const CutPart& part) {
    const auto rounded = [](Coordinates values) {
        for (double& value : values) value = (std::round(value * 1e4) / 1e4) + 0.0;
        return fmt::format("({})", fmt::join(values, ", "));
    };
    std::string text = fmt::format("{}{}: {} about {} at {}, radius {:.3g} m\n  {} in {}", printable(part.name),
                                   part.color.empty() ? "" : " (" + part.color + ")", part.swings ? "swings" : "spins",
                                   rounded(part.axis), rounded(part.hub), part.radius_m,
                                   counted(part.triangles, "triangle"), counted(part.pieces, "piece"));
    if (part.seams > 0) text += fmt::format(", cut along {}", counted(part.seams, "seam"));
    if (const auto& free = part.free_swing_deg) text += fmt::format("; free from {}° to {}°", (*free)[0], (*free)[1]);
    return text + "\n";
}

Status run_split(SplitFlags& flags, bool json) {
    SplitOptions& options = flags.options;
    options.source = flags.source;
    options.output = flags.output;
    options.preview = flags.preview;
    options.library = flags.library;
    options.parts = read_parts(flags);
    const SplitReport report = split(options);
    print_problems("warning", report.warnings);
    std::string text;
    for (const CutPart& part : report.parts) text += to_text(part);
    for (const std::string& file : {flags.output, flags.preview}) {
        if (!file.empty()) text += fmt::format("Wrote {}.\n", printable(file));
    }
    if (options.save) text += saved_line("cut", report.saved_in);
    print(json ? to_json(report) : text);
    return Status::fine;
}

}  // namespace

Action define_split(Command& command) {
    const auto flags = std::make_shared<SplitFlags>();
    command.describe("Cut propellers, wheels and arms free from a fused mesh",
                     "  shipshape split gyro.glb -o gyro-split.glb --auto --preview cut.png\n"
                     "  shipshape split gyro.glb --part rotor_top@0,1.9,0 --save\n"
                     "  shipshape split onager.glb -o split.glb --hinge arm_throw@0,1.4,-0.8 --axle 0,0.5,0:1,0,0");
    command.required("IN", flags->source, "One model: glTF, FBX, OBJ, VRM or ZIP");
    command.option("-o,--output", "PATH", flags->output, "The .glb to write");
    command.flag("--auto", flags->options.automatic, "Find rotors, propellers and wheels, and name them");
    command.repeated("--part", "NAME@X,Y,Z", flags->parts,
                     "A part that spins, by a point near its hub; :RADIUS and :DX,DY,DZ may follow");
    command.repeated("--hinge", "NAME@X,Y,Z", flags->hinges, "A part that swings, by a point on it");
    command.repeated("--axle", "X,Y,Z:DX,DY,DZ", flags->axles, "The axle of that hinge");
    command.repeated("--range", "NAME@MIN,MAX", flags->ranges, "How far a hinge swings, in degrees");
    command.repeated("--include", "NAME@X,Y,Z", flags->includes,
                     "The loose piece nearest this point goes with the part");
    command.repeated("--exclude", "NAME@X,Y,Z", flags->excludes, "The loose piece nearest this point stays");
    command.option("--preview", "FILE.png", flags->preview, "Draw the parts in colour, at rest and turned");
    command.flag("--save", flags->options.save, "Record the cut in shipshape.json, for build to repeat");
    command.option("--src", "DIR", flags->library, "The folder of that file (the nearest above IN that has one)");
    command.flag("--overwrite", flags->options.overwrite, "Allow the output to be the source itself");
    command.number("-j,--jobs", flags->options.threads, "Threads; by default every core");
    return [flags](bool json) { return run_split(*flags, json); };
}

}  // namespace shipshape::cli
