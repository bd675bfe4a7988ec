#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "base/files.h"
#include "base/json.h"

namespace shipshape {

/// Changes a `shipshape.json` one asset's entry at a time, and keeps each asset's steps to undo and to redo. The id ""
/// stands for the top level. Any thread may use it.
class SettingsHistory {
public:
    struct View {
        OrderedJson entry;
        std::string version;            ///< Changes when the entry does.
        std::vector<std::string> undo;  ///< The steps' labels, the nearest first.
        std::vector<std::string> redo;
    };

    explicit SettingsHistory(Path file) : file_(std::move(file)) {}

    /// Steps are forgotten once the entry has been changed in some other way.
    View view(const std::string& id);

    /// `check` sees the whole new text before it is written. Without a `version`, any will do.
    void change(const std::string& id, const std::string& version, const std::string& label,
                const std::function<void(OrderedJson& entry)>& edit, const std::function<void(ByteView)>& check);

    /// Undoes a step for -1, or redoes one for 1, and returns its label.
    std::string travel(const std::string& id, const std::string& version, int way);

private:
    struct State {
        OrderedJson entry;
        std::optional<Blob> file;
    };
    struct Step {
        std::string label;
        State from;
        State to;
    };
    struct Steps {
        std::vector<Step> undo;  ///< Each leads from the present, as those of `redo` do.
        std::vector<Step> redo;
    };

    State read(const std::string& id, const std::string& version);
    [[nodiscard]] Blob with_entry(const std::string& id, const OrderedJson& entry) const;

    Path file_;
    std::mutex mutex_;
    std::map<std::string, Steps> steps_;
};

}  // namespace shipshape
