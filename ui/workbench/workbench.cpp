#include "ui/workbench/workbench.h"

#include <QBoxLayout>
#include <QDockWidget>
#include <QScreen>
#include <QSplitter>
#include <QStatusBar>
#include <QTabBar>
#include <QToolBar>

#include "ui/kit/banner.h"
#include "ui/kit/feel.h"
#include "ui/kit/preferences.h"
#include "ui/session/cameras.h"
#include "ui/session/pointer.h"
#include "ui/session/scenery.h"
#include "ui/view/cloud_view.h"

namespace stipple::ui {
namespace {

constexpr int panelWidth = 290;
/// On a narrower screen the panels share one side, and the toolbar shrinks.
constexpr int widthForTwoPanels = 1250;
/// A layout that was saved under another number is passed over.
constexpr int layoutVersion = 1;

}  // namespace

Workbench::Workbench(Session& session, Actions& actions, Backend backend)
    : session_(session),
      actions_(actions),
      view_(new CloudView(session, backend)),
      banner_(new Banner(view_)),
      toolbar_(addToolBar("Tools")),
      splitter_(new QSplitter(Qt::Vertical)),
      column_(new QVBoxLayout) {
    setWindowFlags(Qt::Widget);
    setFocusProxy(view_);
    setContextMenuPolicy(Qt::NoContextMenu);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    setDockOptions(AllowTabbedDocks | AllowNestedDocks);
    toolbar_->setObjectName("tools");
    toolbar_->setMovable(false);
    const bool compact = screen()->availableSize().width() < widthForTwoPanels;
    toolbar_->setProperty("compact", compact);
    toolbar_->setIconSize(compact ? QSize(17, 17) : QSize(22, 22));
    splitter_->addWidget(view_);
    splitter_->setChildrenCollapsible(false);
    splitter_->setStretchFactor(0, 1);
    column_->setContentsMargins(0, 0, 0, 0);
    column_->setSpacing(0);
    column_->addWidget(splitter_, 1);
    setCentralWidget(new QWidget);
    centralWidget()->setLayout(column_);
    statusBar()->setSizeGripEnabled(false);

    connect(&session, &Session::stateChanged, &actions, &Actions::refresh);
    connect(&session, &Session::projectChanged, &actions, &Actions::refresh);
    connect(&session.cameras(), &Cameras::changed, &actions, &Actions::refresh);
    connect(&session.scenery(), &Scenery::changed, &actions, &Actions::refresh);
    connect(&session, &Session::advised, banner_, &Banner::showAdvice);
    connect(&session, &Session::warned, banner_, &Banner::showWarning);
    connect(&view_->tools(), &ToolBox::shapeChanged, banner_, [this] {
        if (view_->tools().shape()) banner_->hideAdvice();
    });
    connect(&session.jobs(), &Jobs::failed, banner_, &Banner::showFailure);
    connect(&session.saveWatch(), &SaveWatch::changed, banner_, [this] {
        const SaveWatch& watch = session_.saveWatch();
        banner_->showWhileItLasts(!watch.stalled() ? QString()
                                                   : "Not saved. " + watch.cause() +
                                                         "\nStipple keeps your changes and goes on trying. "
                                                         "Free some space, and keep this window open.");
    });
}

Workbench::~Workbench() {
    preferences::setPanelLayout(saveState(layoutVersion));
}

void Workbench::withPointUnderCursor(const std::function<void(const Hit&)>& then,
                                     const std::function<void()>& otherwise) {
    const auto answer = [this, then, otherwise](std::optional<Hit> hit) {
        if (hit) return then(*hit);
        if (otherwise) otherwise();
        Q_EMIT session_.noted("Point at the cloud first, then press the key");
    };
    // The cursor may be in the camera image.
    if (!view_->cursorPixel()) return answer(session_.pointer().hovered());
    session_.jobs().run(Lane::Queries, {},
                        session_.pointer().picking(*view_->cursorPixel(), pickRadius, answer));
}

void Workbench::bindChange(const QString& id, const std::function<void(SessionState&)>& change,
                           const std::function<bool(const SessionState&)>& checked) {
    Actions::Binding binding{.run = [this, change] { session_.change(change); }};
    if (checked) binding.checked = [this, checked] { return checked(session_.state()); };
    bind(id, std::move(binding));
}

void Workbench::bindTool(const Tool& tool) {
    bind(tool.action, {[this, tool] { view_->tools().choose(tool); },
                       [this, tool] { return session_.state().tool == tool; }});
}

void Workbench::addButtons(const std::vector<const char*>& ids) {
    if (!toolbar_->actions().empty()) toolbar_->addSeparator();
    for (const char* id : ids) toolbar_->addAction(actions_[id]);
}

void Workbench::addAboveView(QWidget* widget) {
    splitter_->insertWidget(0, widget);
}

void Workbench::addBelowView(QWidget* widget) {
    column_->addWidget(widget);
}

void Workbench::addPanel(const QString& id, const QString& title, QWidget* panel, PanelPlace place) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName("panel." + id);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    dock->setMinimumWidth(panelWidth);
    dock->setWidget(panel);
    panels_.emplace_back(dock, place);
    bind(dock->objectName(), {[dock] {
             dock->setVisible(dock->visibleRegion().isEmpty());
             dock->raise();
         }});
    connect(dock, &QDockWidget::visibilityChanged, this, &Workbench::dropRepeatedTitles,
            Qt::QueuedConnection);
}

void Workbench::showPanel(const QString& id) {
    auto* dock = findChild<QDockWidget*>("panel." + id);
    dock->show();
    dock->raise();
}

void Workbench::arrange() {
    const bool twoSides = screen()->availableSize().width() >= widthForTwoPanels;
    std::map<Qt::DockWidgetArea, std::vector<QDockWidget*>> sides;
    for (const auto& [dock, place] : panels_) {
        const auto area =
            twoSides && place == PanelPlace::Left ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea;
        addDockWidget(area, dock);
        if (!sides[area].empty()) tabifyDockWidget(sides[area].back(), dock);
        sides[area].push_back(dock);
        if (place == PanelPlace::Away) dock->hide();
    }
    for (const auto& [area, docks] : sides) docks.front()->raise();
    bind("panel.reset", {[this, standard = saveState()] { restoreState(standard); }});
    restoreState(preferences::panelLayout(), layoutVersion);
    dropRepeatedTitles();
    actions_.refresh();
}

/// A panel that shares its place is named by its tab.
void Workbench::dropRepeatedTitles() {
    for (const auto& [dock, place] : panels_) {
        const bool hasTab = std::ranges::any_of(tabifiedDockWidgets(dock),
                                                [](const QWidget* other) { return !other->isHidden(); });
        QWidget* blank = dock->titleBarWidget();
        if (hasTab == (blank != nullptr)) continue;
        dock->setTitleBarWidget(hasTab ? new QWidget : nullptr);
        delete blank;
    }
    for (QTabBar* bar : findChildren<QTabBar*>()) bar->setElideMode(Qt::ElideNone);
}

}  // namespace stipple::ui
