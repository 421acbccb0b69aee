#pragma once

#include <map>

#include "core/assist/samples.h"
#include "core/edit/editor.h"

namespace stipple {

/// New labels for some points, from an assist that gives different points different labels.
class Proposal {
public:
    /// `labels` has one for each sample, or none where the sample is to stay as it is.
    void add(std::span<const Sample> samples, std::span<const std::optional<Label>> labels);

    void add(Label label, const Selection& points) {
        byLabel_[label].combine(Selection::Combine::Add, points);
    }

    const std::map<Label, Selection>& byLabel() const { return byLabel_; }
    /// Its instances then only tell objects apart. Each gets a free number when the proposal is applied.
    void numberAtCommit() { numberAtCommit_ = true; }

    /// The points that applying it would change.
    Selection changes(const Project& project, const Workspace& workspace, Mode mode,
                      Progress& progress) const;
    /// One edit, under the mode and the locks. `tool` names it in the history.
    EditResult apply(Editor& editor, const Workspace& workspace, Mode mode, const std::string& tool,
                     Progress& progress) const;

private:
    std::map<Label, Selection> byLabel_;
    bool numberAtCommit_ = false;
};

}  // namespace stipple
