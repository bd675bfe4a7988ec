#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace shipshape {

/// In lower case, with only ASCII letters and digits.
std::string normalised(std::string_view name);

/// In lower case, up to the first `_`, `-`, `.` or space.
std::string first_word(std::string_view name);

/// The normalised words of a name, parted at punctuation, digits and camel case.
std::vector<std::string> words_of(std::string_view name);

/// Less `mixamorig:`, `Armature|`, `b_`, `DEF-` or `Bip01`.
std::string_view without_rig_prefix(std::string_view name);

/// Less a final `.001` or `_08`.
std::string_view without_copy_number(std::string_view name);

}  // namespace shipshape
