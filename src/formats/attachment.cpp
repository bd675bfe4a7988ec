#include "formats/attachment.h"

#include "formats/material_edit.h"

namespace shipshape {

void apply_attachments(const Field& field, Attachments& attachments) {
    for (const auto& [socket, entry] : field.members()) {
        attachments.erase(socket);
        if (entry.json() == false) continue;
        const bool is_object = entry.json().is_object();
        if (is_object) entry.allow_only({"model", "offset", "turn", "scale"});
        Attachment& attachment = attachments[socket] = {read_source_path(is_object ? entry["model"] : entry)};
        if (!is_object) continue;
        if (entry["offset"]) attachment.offset_m = Vec3(entry["offset"].numbers(3).data());
        if (const Field turn = entry["turn"])
            attachment.turn_deg = turn.json().is_array() ? Vec3(turn.numbers(3).data()) : Vec3(0, turn.number(), 0);
        if (entry["scale"]) attachment.scale = entry["scale"].number_within(0.0001, 10'000);
    }
}

}  // namespace shipshape
