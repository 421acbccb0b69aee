#pragma once

#include <QWidget>
#include <functional>

class QListWidget;

namespace stipple::ui {

class Actions;
class Banner;
class Jobs;

/// What the window shows with no project: the ways to open one, and the progress of opening it.
class StartPage : public QWidget {
public:
    StartPage(Actions& actions, Jobs& opening, const std::function<void(const QString&)>& openRecent);

    Banner& banner() { return *banner_; }
    void listRecentProjects();

private:
    QListWidget* recent_;
    QWidget* recentHeading_;
    Banner* banner_;
};

}  // namespace stipple::ui
