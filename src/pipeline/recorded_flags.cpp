#include "pipeline/recorded_flags.h"

#include <fmt/ranges.h>

#include "base/field.h"
#include "base/shell.h"
#include "formats/settings.h"

namespace shipshape {

std::string record_flags(const BuildOptions& options) {
    Json flags;
    const auto choice = [&](const char* name, const auto& value, const auto& names) {
        if (value) flags[name] = names.at(static_cast<std::size_t>(*value));
    };
    choice("target", options.target, target_names);
    choice("textures", options.textures, textures_names);
    choice("effort", options.effort, effort_names);
    if (!options.tiers.empty()) flags["tiers"] = options.tiers;
    if (!options.keep.empty()) flags["keep"] = options.keep;
    if (options.rebake) flags["rebake"] = true;
    if (options.embed_clips) flags["embed-clips"] = true;
    if (options.sprites) flags["sprites"] = true;
    if (options.flatten) flags["flatten"] = true;
    return flags.is_null() ? "" : to_json_text(flags);
}

std::string flags_for_shell(const std::string& recorded) {
    const Json json = from_json_text(recorded);
    const Field flags(json, "build again");
    std::string text;
    for (const std::string name : {"target", "textures", "effort"}) {
        if (flags[name]) text += " --" + name + " " + shell_word(flags[name].text());
    }
    std::vector<std::uint64_t> tiers;
    for (const Field& tier : flags["tiers"].items()) tiers.push_back(tier.whole());
    // PowerShell would take a bare list for an array of its own.
    if (!tiers.empty()) text += " --tiers " + shell_word(fmt::to_string(fmt::join(tiers, ",")));
    for (const std::string name : {"rebake", "embed-clips", "sprites", "flatten"}) {
        if (flags[name].flag_or(false)) text += " --" + name;
    }
    for (const std::string& node : flags["keep"].texts()) text += " " + shell_word("--keep=" + node);
    return text;
}

}  // namespace shipshape
