#pragma once

// Each panel follows the session by itself, and its parent owns it.

#include <vector>

class QPainter;
class QString;
class QWidget;

namespace stipple {
struct Box;
struct Finding;
struct Projection;
struct Remark;
}  // namespace stipple

namespace stipple::ui {

class Actions;
class Jobs;
class Session;
class ToolBox;
class Workbench;

QWidget* makeClassPanel(Session& session, Actions& actions);
/// The display switches and the filters.
QWidget* makeObjectPanel(Session& session, Actions& actions);
QWidget* makeCameraPanel(Session& session, Actions& actions, ToolBox& tools);
/// Voxels, rays and meshes.
QWidget* makeRayPanel(Session& session, Actions& actions);
QWidget* makeHistoryPanel(Session& session);
/// Progress, findings and remarks.
QWidget* makeReviewPanel(Workbench& workbench);
/// Lists them in the Review panel, and shows that.
void showFindings(Workbench& workbench, const std::vector<Finding>& findings);
/// A ring shows through the points that would bury a speck.
void paintRingRound(QPainter& painter, const Projection& projection, const Box& box, double pixelRatio);
QWidget* makeRemarkList(Session& session, Actions& actions);
/// Its author and date. Empty where they were not kept.
QString bylineOf(const Remark& remark);
QWidget* makeFilterBar(Session& session, Actions& actions);
QWidget* makeTimeline(Session& session, Actions& actions);
QWidget* makeStatusLine(Session& session);
/// The progress of whatever takes long, with a button that cancels it. Hidden while nothing does.
QWidget* makeJobBar(Jobs& jobs);

}  // namespace stipple::ui
