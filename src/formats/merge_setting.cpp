#include "formats/merge_setting.h"

#include "formats/material_edit.h"

namespace shipshape {

void apply_merge_setting(const Field& field, std::optional<MergeOptions>& merge) {
    if (!field.json().is_object() && !field.flag_or(false)) {
        merge.reset();
        return;
    }
    MergeOptions& options = merge ? *merge : merge.emplace();
    if (!field.json().is_object()) return;
    field.allow_only(
        {"src", "character", "caster", "worker", "funIdles", "keepAll", "map", "bones", "inPlace", "allowUnbound"});
    for (const auto& [key, flag] : {std::pair{"caster", &options.caster},
                                    {"worker", &options.worker},
                                    {"funIdles", &options.fun_idles},
                                    {"keepAll", &options.keep_all},
                                    {"allowUnbound", &options.allow_unbound}})
        *flag = field[key].flag_or(*flag);
    for (const Field& source : field["src"].items()) options.more_sources.emplace_back(read_source_path(source));
    if (field["character"]) options.character = read_source_path(field["character"]);
    for (const auto& [clip, state] : field["map"].members()) options.states[clip] = state.text();
    for (const auto& [name, usual] : field["bones"].members()) options.bones[name] = usual.text();
    if (const Field in_place = field["inPlace"]) {
        options.in_place = in_place.json().is_array() || in_place.flag_or(false);
        if (in_place.json().is_array()) options.in_place_clips = in_place.texts();
    }
}

}  // namespace shipshape
