#include "shipshape/sprites.h"

#include <memory>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/output.h"
#include "cli/values.h"
#include "formats/settings.h"

namespace shipshape::cli {
namespace {

struct SpritesFlags {
    SpritesOptions options;
    std::string source;
    std::string output;
    int size = 0;
    int frames = 0;
    std::string fps;
    std::string elevation;
};

Status run_sprites(SpritesFlags& flags, bool json) {
    SpritesOptions& options = flags.options;
    options.source = flags.source;
    options.output = flags.output;
    if (flags.size > 0) options.size = flags.size;
    if (flags.frames > 0) options.frames = flags.frames;
    if (!flags.fps.empty()) options.fps = number_groups(flags.fps, "--fps N", {{1}})[0][0];
    if (!flags.elevation.empty())
        options.elevation_deg = number_groups(flags.elevation, "--elevation DEGREES", {{1}})[0][0];
    const SpritesReport report = sprites(options);
    print_problems("warning", report.warnings);
    print_problems("error", report.errors);
    std::string text;
    for (const SpriteReport& sprite : report.sprites) {
        text += fmt::format("Wrote {}: {}; {} in {}, {} with its images.\n", printable(sprite.files.front().string()),
                            printable(some_of(sprite.animations)), counted(sprite.frames, "frame"),
                            counted(sprite.cells, "cell"), byte_size(sprite.bytes));
    }
    print(json ? to_json(report) : text);
    return report.errors.empty() ? Status::fine : Status::bad_input;
}

}  // namespace

Action define_sprites(Command& command) {
    const auto flags = std::make_shared<SpritesFlags>();
    command.describe(
        "Bake a model into eight-direction sprites, or import Aseprite's",
        "  shipshape sprites knight/character.glb -o sprites --size 96\n  shipshape sprites art/hero.json -o models");
    command.required("IN", flags->source, "A model, a folder of them, or Aseprite's JSON export");
    command.required("-o,--output", flags->output, "The folder to write");
    command.number("--size", flags->size, "Pixels along the longest side of the model at rest, from 16 to 512 (128)");
    command.option("--fps", "N", flags->fps, "Frames for each second of a clip (12)");
    command.number("--frames", flags->frames, "The most frames of one state (16)");
    command.option("--elevation", "DEGREES", flags->elevation, "How far the camera is raised (35)");
    command.choice("--format", sprite_format_names, flags->options.format, "webp (the default), avif or png");
    command.flag("--overwrite", flags->options.overwrite, "Allow a drawn sprite in that folder to be replaced");
    command.number("-j,--jobs", flags->options.threads, "Threads; by default every core");
    return [flags](bool json) { return run_sprites(*flags, json); };
}

}  // namespace shipshape::cli
