#pragma once

#include "base/field.h"
#include "shipshape/merge.h"

namespace shipshape {

/// Sets what the value of `merge` gives, and leaves the rest.
void apply_merge_setting(const Field& field, std::optional<MergeOptions>& merge);

}  // namespace shipshape
