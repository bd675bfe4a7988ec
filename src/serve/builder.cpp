#include "serve/builder.h"

#include "pipeline/watch.h"
#include "platform/system.h"

namespace shipshape {

Builder::Builder(BuildOptions options, std::function<std::string()> source_stamp,
                 std::function<void(const BuildReport&)> on_built)
    : options_(std::move(options)), source_stamp_(std::move(source_stamp)), on_built_(std::move(on_built)) {}

void Builder::start() {
    thread_ = start_thread([this] { watch(options_.source, [this] { build_once(); }, stop_.get_token()); });
}

BuilderState Builder::state() const {
    const std::scoped_lock lock(mutex_);
    return state_;
}

void Builder::update(const std::function<void(BuilderState&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(state_);
}

void Builder::build_once() {
    const std::string stamp = source_stamp_();
    update([](BuilderState& state) {
        state.is_busy = true;
        state.done = state.total = 0;
    });
    BuildOptions options = options_;
    options.on_progress = [this](std::size_t done, std::size_t total) {
        update([&](BuilderState& state) { std::tie(state.done, state.total) = std::pair(done, total); });
        if (options_.on_progress) options_.on_progress(done, total);
    };
    BuildReport report;
    // A library begins empty.
    if (const auto error = attempt("", [&] { report = build(options); }); error && error->rule != "no-assets")
        report.errors.push_back(*error);
    update(
        [&](BuilderState& state) { state = {false, 0, 0, state.builds + 1, stamp, report.errors, report.warnings}; });
    if (on_built_) attempt("", [&] { on_built_(report); });
}

}  // namespace shipshape
