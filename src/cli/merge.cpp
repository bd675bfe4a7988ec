#include "shipshape/merge.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/values.h"
#include "formats/settings.h"

namespace shipshape::cli {
namespace {

struct MergeFlags {
    MergeOptions options;
    std::vector<std::string> sources;
    std::string output;
    std::string character;
    std::string height;
    std::string turn;
    std::optional<Facing> faces;
    std::optional<Up> up;
    std::vector<std::string> bones;
    std::vector<std::string> marks;
    std::vector<std::string> maps;
    std::vector<std::string> sockets;
};

/// Exactly `count` numbers, with commas between them.
std::optional<std::vector<double>> parse_numbers(const std::string& text, std::size_t count) {
    std::optional<std::vector<double>> numbers;
    attempt("", [&] { numbers = number_groups(text, "", {{count}}).front(); });
    return numbers;
}

AddedSocket parse_socket(const std::string& text) {
    const std::size_t at = text.rfind('@');
    const std::string names = text.substr(0, at);
    const std::size_t equals = names.find('=');
    const auto offset =
        at == std::string::npos ? std::optional(std::vector(3, 0.0)) : parse_numbers(text.substr(at + 1), 3);
    if (equals == 0 || at == 0 || (equals == std::string::npos && at == std::string::npos) || !offset)
        fail("--socket " + text + " cannot be read", "write it as NAME=BONE, NAME=BONE@X,Y,Z or NAME@X,Y,Z");
    return {names.substr(0, equals),
            equals == std::string::npos ? "" : names.substr(equals + 1),
            {offset->at(0), offset->at(1), offset->at(2)}};
}

std::array<double, 3> parse_turn(const std::string& text) {
    if (const auto all = parse_numbers(text, 3)) return {all->at(0), all->at(1), all->at(2)};
    if (const auto yaw = parse_numbers(text, 1)) return {0, yaw->front(), 0};
    fail("--turn " + text + " cannot be read", "give it in degrees, as in 30 or 0,30,0");
}

std::map<std::string, std::string> parse_pairs(const std::vector<std::string>& texts, const char* flag,
                                               const char* form) {
    std::map<std::string, std::string> pairs;
    for (const std::string& text : texts) {
        const std::size_t equals = text.rfind('=');
        if (equals == std::string::npos)
            fail(fmt::format("{} {} cannot be read", flag, text), fmt::format("write it as {}", form));
        pairs[text.substr(0, equals)] = text.substr(equals + 1);
    }
    return pairs;
}

MergeOptions options_of(const MergeFlags& flags) {
    if (flags.sources.empty()) throw Error({"", "bad-usage", "--src is required", "shipshape merge --help"});
    MergeOptions options = flags.options;
    options.source = flags.sources.front();
    options.more_sources.assign(flags.sources.begin() + 1, flags.sources.end());
    options.placement.up = flags.up.value_or(Up::plus_y);
    if (!flags.turn.empty()) options.placement.turn_deg = parse_turn(flags.turn);
    options.output = flags.output;
    options.on_progress = progress_bar("Reading");
    options.character = flags.character;
    options.placement.faces = flags.faces.value_or(Facing::plus_z);
    if (!flags.height.empty()) {
        const auto height = parse_numbers(flags.height, 1);
        if (!height) fail("--height " + flags.height + " is not a number", "give it in metres, as in 1.8");
        options.placement.height_m = height->front();
    }
    options.marks = read_marks(flags.marks);
    options.states = parse_pairs(flags.maps, "--map", "CLIP=STATE");
    options.bones = parse_pairs(flags.bones, "--bone", "NAME=USUAL, as in Bone.012=LeftForeArm");
    std::ranges::transform(flags.sockets, std::back_inserter(options.placement.sockets), parse_socket);
    return options;
}

std::string describe(const MergeReport& report, const MergeOptions& options) {
    std::string kept;
    std::string left_out;
    std::size_t count = 0;
    for (const MergedClip& clip : report.clips) {
        const std::string file = std::filesystem::path(clip.file).filename().string();
        const std::string origin = clip.source_name.empty() ? file : clip.source_name + " in " + file;
        if (clip.name.empty()) {
            left_out += printable(fmt::format("{:<10} {}: {}", "left out", origin, clip.reason)) + "\n";
            continue;
        }
        ++count;
        kept += printable(fmt::format("{:<10} {}, from {}{}{}", clip.state.empty() ? "no state" : clip.state, clip.name,
                                      origin, clip.retargeted ? ", retargeted" : "",
                                      clip.speed ? fmt::format(", {:.3g} m/s", *clip.speed) : "")) +
                "\n";
    }
    return fmt::format("{:<10} {}\n{}{}Wrote character.glb, and animations.glb with {}, to {}.\n", "character",
                       printable(report.character), kept, left_out, counted(count, "clip"),
                       printable(options.output.string()));
}

Status run_merge(const MergeFlags& flags, bool json) {
    const MergeOptions options = options_of(flags);
    const MergeReport report = merge(options);
    print_problems("warning", report.warnings);
    print(json ? to_json(report) : describe(report, options));
    return Status::fine;
}

}  // namespace

Action define_merge(Command& command) {
    const auto flags = std::make_shared<MergeFlags>();
    MergeOptions& options = flags->options;
    command.describe(
        "Turn a character and its clip files into character.glb and animations.glb",
        "  shipshape merge --src downloads/knight --out models/human/units/knight\n"
        "  shipshape merge --src mage.glb --out mage --caster --ground --height 1.8 --socket muzzle=RightHand@0,0,0.3");
    command.repeated("--src", "PATH", flags->sources,
                     "A folder or a ZIP of models, or one file with many clips; again for a library of clips");
    command.required("-o,--out", flags->output, "The folder to write");
    command.option("--character", "FILE", flags->character, "The file that has the mesh; by default the likeliest");
    command.flag("--caster", options.caster, "Assign spell animations to special_1 to special_3");
    command.flag("--worker", options.worker, "Keep harvest, dig and mining clips as gather");
    command.flag("--fun-idles", options.fun_idles, "Keep dance, taunt, cheer, wave and spare jump clips as idles");
    command.repeated("--map", "CLIP=STATE", flags->maps,
                     "Settle a clip, by its name or its file's; none leaves it out");
    command.flag("--keep-all", options.keep_all, "Drop no clip");
    command.flag("--in-place", options.in_place, "Remove travel over the ground from walks, runs and hops");
    command.repeated("--in-place-clip", "CLIP", options.in_place_clips, "The same for another clip, file or state");
    command.repeated("--bone", "NAME=USUAL", flags->bones, "Say what a bone is, as in Bone.012=LeftForeArm");
    command.repeated("--mark", "JOINT@X,Y,Z", flags->marks, "Pin a joint of a character that has no skeleton yet");
    command.flag("--allow-unbound", options.allow_unbound, "Only warn of bones that cannot be bound");
    command.flag("--ground", options.placement.ground, "Stand it on the ground, centred on the origin");
    command.choice("--up", up_names, flags->up, "The axis that points up now, to be turned to +Y");
    command.option("--turn", "DEGREES", flags->turn, "Then turn it about Y, or by X,Y,Z");
    command.choice("--faces", facing_names, flags->faces,
                   "The way it faces now, to be turned to +Z: +X, -X, +Z, -Z or auto");
    command.option("--height", "METRES", flags->height, "Scale it to this height");
    command.repeated("--socket", "NAME=BONE@X,Y,Z", flags->sockets,
                     "Add a socket, offset in metres along the model's axes");
    command.flag("--overwrite", options.overwrite, "Replace files that merge did not write");
    command.number("-j,--jobs", options.threads, "Threads; by default every core");
    return [flags](bool json) { return run_merge(*flags, json); };
}

}  // namespace shipshape::cli
