#include "formats/rule_revisions.h"

namespace shipshape {

std::span<const RuleRevision> rule_revisions() {
    return {};
}

int current_rule_revision() {
    return rule_revisions().empty() ? first_rule_revision : rule_revisions().back().revision;
}

}  // namespace shipshape
