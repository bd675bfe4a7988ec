#pragma once

#include "base/error.h"
#include "base/json.h"

namespace shipshape {

/// As every `--json` report lists them.
inline OrderedJson to_json_list(const Problems& problems) {
    OrderedJson list = OrderedJson::array();
    for (const Problem& problem : problems) {
        list.push_back(
            {{"file", problem.file}, {"rule", problem.rule}, {"message", problem.message}, {"remedy", problem.remedy}});
    }
    return list;
}

}  // namespace shipshape
