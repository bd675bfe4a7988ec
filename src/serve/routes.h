#pragma once

#include "serve/api.h"
#include "serve/site.h"

/// `viewer/src/server.ts` describes what each takes and gives. Each throws `Error` to refuse.
namespace shipshape::routes {

ApiResponse page_file(Site& site, const ApiRequest& ask);
ApiResponse built_file(Site& site, const ApiRequest& ask);
ApiResponse source_file(Site& site, const ApiRequest& ask);
ApiResponse draft_file(Site& site, const ApiRequest& ask);

OrderedJson status(Site& site);
ApiResponse sources(Site& site, const ApiRequest& ask);
ApiResponse clip_files(Site& site, const ApiRequest& ask);
ApiResponse verdict(Site& site, const ApiRequest& ask);
ApiResponse inspection(Site& site, const ApiRequest& ask);
ApiResponse picture(Site& site, const ApiRequest& ask);

ApiResponse drop(Site& site, const ApiRequest& ask);
ApiResponse cut(Site& site, const ApiRequest& ask);

ApiResponse show_settings(Site& site, const ApiRequest& ask);
ApiResponse socket_anchor(Site& site, const ApiRequest& ask);
ApiResponse change_settings(Site& site, const ApiRequest& ask);
ApiResponse undo_settings(Site& site, const ApiRequest& ask);
ApiResponse redo_settings(Site& site, const ApiRequest& ask);

ApiResponse show_package(Site& site, const ApiRequest& ask);
ApiResponse import_model(Site& site, const ApiRequest& ask);
ApiResponse edit_part(Site& site, const ApiRequest& ask);
ApiResponse undo(Site& site, const ApiRequest& ask);
ApiResponse redo(Site& site, const ApiRequest& ask);

ApiResponse read_play(Site& site, const ApiRequest& ask);
ApiResponse save_play(Site& site, const ApiRequest& ask);

}  // namespace shipshape::routes
