#pragma once

#include <functional>

#include "base/error.h"
#include "model/model.h"
#include "package/store.h"

/// What all the commands on a package do.
namespace shipshape {

/// Runs a public function's work on a package's document, which is named in errors and warnings.
PackageReport on_document(const Path& package, const std::function<PackageReport(const Path& document)>& work);

/// Refuses a document that is not there, and has never been, before a store makes its folder.
void require_document(const Path& document);

/// The document, checked, for changing. Refuses one whose comments would be lost.
OrderedJson open_for_change(const Path& document, const PackageStore& store);

/// Undoes (-1) or redoes (1) a step, unless the files have changed since `version`.
PackageReport package_travel(const Path& package, int way, const std::string& version);

Model read_stored_model(const Path& document, const PackageStore& store);

/// Refuses a file of clips that does not fit the skeleton. Returns lesser differences.
Problems check_link(Model character, const Path& animations);

}  // namespace shipshape
