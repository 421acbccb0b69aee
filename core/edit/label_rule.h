#pragma once

#include <atomic>
#include <bitset>
#include <memory>
#include <optional>
#include <set>

#include "core/model/label_counts.h"
#include "core/model/schema.h"

namespace stipple {

enum class Mode { Overwrite, NoOverwrite, Update, Delete };

/// An object that several edits are to build. The first of them to change a point numbers it, at its commit.
struct PendingObject {
    /// 0 until then.
    std::atomic<InstanceId> instance = 0;
};

/// What an edit does to the points that it takes.
struct LabelRule {
    Mode mode = Mode::Overwrite;
    /// Unused by Delete.
    Label target = 0;
    /// Narrows the edit to points that now have this label.
    std::optional<LabelMatch> from;
    /// The target's class gets an instance that no point has, chosen when the edit runs.
    bool newInstance = false;
    /// Each point takes the target's class and keeps its own instance.
    bool keepInstance = false;
    /// The target's class gets this object's instance.
    std::shared_ptr<PendingObject> pending;

    /// Whether an edit by this rule starts an object.
    bool needsInstance() const {
        return mode != Mode::Delete && !keepInstance && (pending ? pending->instance == 0 : newInstance);
    }
};

/// A rule and the locks, ready to be applied point by point.
class Relabeller {
public:
    Relabeller(const LabelRule& rule, const std::set<ClassId>& locked, const Schema& schema,
               const LabelCounts& counts);

    Label target() const { return target_; }
    /// Whether the mode, the locks and `from` let a point with this label change.
    bool admits(Label label) const { return !spared_[classOf(label)] && (!from_ || from_->matches(label)); }
    Label apply(Label label) const { return admits(label) ? target_ | (label & keptBits_) : label; }

private:
    Label target_;
    Label keptBits_ = 0;
    std::optional<LabelMatch> from_;
    std::bitset<classIdCount> spared_;
};

}  // namespace stipple
