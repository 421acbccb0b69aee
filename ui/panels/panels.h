#pragma once

// Each panel follows the session by itself, and its parent owns it.

class QWidget;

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
QWidget* makeRemarkList(Session& session, Actions& actions);
QWidget* makeFilterBar(Session& session, Actions& actions);
QWidget* makeTimeline(Session& session, Actions& actions);
QWidget* makeStatusLine(Session& session);
/// The progress of whatever takes long, with a button that cancels it. Hidden while nothing does.
QWidget* makeJobBar(Jobs& jobs);

}  // namespace stipple::ui
