#pragma once

// What the user's settings keep between runs, for every project.

#include <QByteArray>
#include <QStringList>
#include <optional>

#include "ui/kit/backend.h"

namespace stipple::ui::preferences {

/// Newest first.
QStringList recentProjects();
void addRecentProject(const QString& folder);
void forgetRecentProject(const QString& folder);

/// Nothing leaves the choice to the program.
std::optional<Backend> renderer();
void setRenderer(std::optional<Backend> backend);

/// Empty at the first start.
QByteArray windowGeometry();
void setWindowGeometry(const QByteArray& geometry);
QByteArray panelLayout();
void setPanelLayout(const QByteArray& layout);

/// True only the first time that it is asked.
bool takeFirstRunHint();

}  // namespace stipple::ui::preferences
