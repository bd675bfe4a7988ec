#pragma once

#include "serve/exchange.h"
#include "serve/site.h"

/// `viewer/src/server.ts` describes what each takes and gives. Each throws `Error` to refuse.
namespace shipshape::routes {

Answer page_file(Site& site, const Ask& ask);
Answer built_file(Site& site, const Ask& ask);
Answer source_file(Site& site, const Ask& ask);

OrderedJson status(Site& site);
Answer sources(Site& site, const Ask& ask);
Answer verdict(Site& site, const Ask& ask);
Answer inspection(Site& site, const Ask& ask);
Answer picture(Site& site, const Ask& ask);

Answer cut(Site& site, const Ask& ask);

Answer show_package(Site& site, const Ask& ask);
Answer import_model(Site& site, const Ask& ask);
Answer edit_part(Site& site, const Ask& ask);
Answer undo(Site& site, const Ask& ask);
Answer redo(Site& site, const Ask& ask);

Answer read_play(Site& site, const Ask& ask);
Answer save_play(Site& site, const Ask& ask);

}  // namespace shipshape::routes
