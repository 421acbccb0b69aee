#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/edit/label_rule.h"
#include "core/edit/workspace.h"
#include "core/rays/camera_rays.h"
#include "core/select/selection.h"
#include "core/view/scan_cursor.h"
#include "ui/session/tool.h"

namespace stipple::ui {

inline constexpr int largestPointSize = 12;

/// Why single points are highlighted.
enum class MarkKind { Disagreements, Pins, Finding, Selection, Assist };

inline LabelMatch matchOf(Label object) {
    return {classOf(object), instanceOf(object)};
}

struct RayChoices {
    /// The image on show, or else the view; the images of the scans in play; or a file of frames.
    enum class Source { Shown, InPlay, Frames };

    Source source = Source::Shown;
    Path frames;
    RaySampling sampling{.amount = 8};
    bool fillMisses = false;
    /// Of the rays at a mesh.
    double maxDistance = 1000;
};

/// What the user has chosen in the window, for one project.
struct SessionState {
    /// Always has a camera. Its scan window follows `scans`.
    Workspace workspace;
    ScanCursor scans;
    LabelRule rule;

    Tool tool = navigateTool;
    /// In logical pixels.
    double brushRadius = 20;
    /// The classes of the keys 1 to 9, then 0, for classes that name no digits themselves.
    std::array<std::optional<ClassId>, 10> digitClasses;
    /// The object that is highlighted through time.
    std::optional<Label> selected;
    /// Further objects, to be merged into it.
    std::vector<Label> alsoSelected;
    /// The next stroke cuts a new object out of object().
    bool splitting = false;
    std::map<MarkKind, std::shared_ptr<const Selection>> marks;
    /// Until the user takes over, the camera fits the cloud as the import and the window grow.
    bool autoFit = true;
    /// Whether the camera travels and turns with the sensor as the scans step.
    bool followSensor = false;
    bool followObject = false;
    bool showTrajectory = true;
    bool showInsets = false;
    /// The scale bar and the axes.
    bool showScale = true;
    bool showPreview = true;
    /// Until the user says, the panel is shown where there are images.
    std::optional<bool> showCamera;
    std::string cameraName;
    bool pointsOnImage = true;
    bool litPoints = false;
    bool showVoxels = false;
    double voxelSize = 0.2;
    RayChoices rays;

    /// What the object commands act on: the selected object, or else the one that strokes add to.
    std::optional<Label> object() const;
    /// The selected object and the further ones.
    std::vector<Label> highlighted() const;
    /// Makes strokes give this label, and no longer a new object.
    void aimAt(Label target);
    /// A true object, with an instance, also becomes the target of strokes.
    void select(std::optional<Label> label);
    LabelRule strokeRule() const;
    bool hasMark(MarkKind kind) const { return marks.contains(kind); }
    void clear(Filter filter);

    void resizeBrush(double steps);
    /// The clip range along one axis. A limit that is off is infinite.
    Interval clip(int axis) const;
    void setClip(int axis, const Interval& limits);
};

}  // namespace stipple::ui
