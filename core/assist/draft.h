#pragma once

// Every assist, wired once. A script finds and applies in one go; the window shows the draft in between.
//
//     Draft draft;
//     draft.find(assist::Surface{hit, 0.06}, project, play, progress);
//     show(draft.changes(project, workspace, rule, progress));
//     run(editor, workspace, command::ApplyDraft{shared(draft), rule}, progress);

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "core/assist/object.h"
#include "core/assist/proposal.h"
#include "core/assist/surface.h"
#include "core/assist/tidy.h"

namespace stipple {
namespace assist {

struct Ground {};

struct Object {
    Clicks clicks;
};

struct Surface {
    Hit click;
    /// In metres. With none, the usual one for the cloud times `widening`.
    std::optional<double> tolerance;
    double widening = 1;
};

struct Connected {
    Hit click;
    /// In metres. With none, the usual one for the cloud times `widening`.
    std::optional<double> gap;
    double widening = 1;
};

struct Propagate {
    std::set<std::uint32_t> from;
    /// Fails rather than finds nothing when only one scan is in play.
    bool needsOtherScans = false;
};

struct Fill {};

struct Instances {
    ClassId classId = 0;
    /// In metres. With none, the usual one for the cloud.
    std::optional<double> gap;
};

/// Labels that a layer above this one works out, such as a prediction's.
struct Proposed {
    std::string tool;
    Mode mode = Mode::NoOverwrite;
    std::function<Proposal(const Project&, const Play&, Progress&)> propose;
};

}  // namespace assist

using Assist = std::variant<assist::Ground, assist::Object, assist::Surface, assist::Connected,
                            assist::Propagate, assist::Fill, assist::Instances, assist::Proposed>;

/// An assist's result while the user looks it over and refines it.
class Draft {
public:
    /// Replaces the result, unless it throws. Another tolerance for the same surface costs no new search.
    void find(const Assist& wanted, const Project& project, const Play& play, Progress& progress);

    /// What was last found. None at first.
    const std::optional<Assist>& assist() const { return assist_; }
    /// Whether its points get labels of their own rather than the rule's.
    bool hasOwnLabels() const { return proposal_.has_value(); }
    /// The points of an object or a surface, and an object's track. The user may correct them.
    FoundObject found;
    /// In metres: the tolerance of a surface, or the gap of connected points.
    double length = 0;

    /// The points that apply() would change.
    Selection changes(const Project& project, const Workspace& workspace, const LabelRule& rule,
                      Progress& progress) const;
    EditResult apply(Editor& editor, const Workspace& workspace, const LabelRule& rule,
                     Progress& progress) const;

private:
    struct Finder;

    PointQuery query(const Project& project, const Play& play) const;

    std::optional<Assist> assist_;
    /// The name of the edit in the history.
    std::string tool_;
    /// What a surface's points are cut from.
    std::optional<GrownSurface> surface_;
    /// Points with labels of their own, and the mode that they need, if not the rule's.
    std::optional<Proposal> proposal_;
    std::optional<Mode> mode_;
};

/// The rule for a click of the object tool in the window: a new object, unless the rule names one or the
/// class is not countable.
LabelRule ruleForObject(LabelRule rule, const Schema& schema);

}  // namespace stipple
