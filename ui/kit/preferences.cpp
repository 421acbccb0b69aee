#include "ui/kit/preferences.h"

#include <QSettings>

namespace stipple::ui::preferences {
namespace {

constexpr int mostRecentProjects = 10;

}  // namespace

QStringList recentProjects() {
    return QSettings().value("recent").toStringList();
}

void addRecentProject(const QString& folder) {
    QStringList folders = recentProjects();
    folders.removeAll(folder);
    folders.prepend(folder);
    QSettings().setValue("recent", folders.mid(0, mostRecentProjects));
}

void forgetRecentProject(const QString& folder) {
    QStringList folders = recentProjects();
    if (folders.removeAll(folder) > 0) QSettings().setValue("recent", folders);
}

std::optional<Backend> renderer() {
    const QString name = QSettings().value("renderer").toString();
    if (name == "cpu") return Backend::Cpu;
    if (name == "gpu") return Backend::Gpu;
    return std::nullopt;
}

void setRenderer(std::optional<Backend> backend) {
    QSettings().setValue("renderer", !backend ? "auto" : backend == Backend::Cpu ? "cpu" : "gpu");
}

QByteArray windowGeometry() {
    return QSettings().value("geometry").toByteArray();
}

void setWindowGeometry(const QByteArray& geometry) {
    QSettings().setValue("geometry", geometry);
}

QByteArray panelLayout() {
    return QSettings().value("layout").toByteArray();
}

void setPanelLayout(const QByteArray& layout) {
    QSettings().setValue("layout", layout);
}

bool takeFirstRunHint() {
    if (QSettings().value("hinted").toBool()) return false;
    QSettings().setValue("hinted", true);
    return true;
}

}  // namespace stipple::ui::preferences
