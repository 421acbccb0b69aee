#include "ui/window/start_page.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "ui/actions/actions.h"
#include "ui/kit/banner.h"
#include "ui/kit/preferences.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"

namespace stipple::ui {
namespace {

QPushButton* startButton(QAction* action) {
    QPushButton* button = pushButton("  " + action->text(), [action] { action->trigger(); });
    button->setObjectName("startButton");
    button->setIcon(action->icon());
    button->setIconSize({24, 24});
    button->setToolTip(action->toolTip());
    return button;
}

QLayout* titleRow() {
    QLabel* logo = plainLabel();
    logo->setPixmap(icon("stipple").pixmap(56));
    auto* row = new QHBoxLayout;
    row->addWidget(logo);
    row->addWidget(plainLabel("Stipple", "title"), 1);
    return row;
}

void keepRoomWhenHidden(QWidget& widget) {
    QSizePolicy policy = widget.sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    widget.setSizePolicy(policy);
}

}  // namespace

StartPage::StartPage(Actions& actions, Jobs& opening, const std::function<void(const QString&)>& openRecent)
    : recent_(new QListWidget),
      recentHeading_(plainLabel("Recent projects", "heading")),
      banner_(new Banner(this)) {
    setFocusPolicy(Qt::ClickFocus);
    recent_->setObjectName("recent");
    recent_->setTextElideMode(Qt::ElideMiddle);
    recent_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    recent_->setCursor(Qt::PointingHandCursor);
    for (const auto chosen : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(recent_, chosen, this,
                [openRecent](QListWidgetItem* item) { openRecent(item->data(Qt::UserRole).toString()); });
    }
    QWidget* progress = makeJobBar(opening);
    for (QWidget* widget : {progress, recentHeading_, static_cast<QWidget*>(recent_)})
        keepRoomWhenHidden(*widget);

    auto* column = new QWidget;
    column->setFixedWidth(560);
    auto* layout = new QVBoxLayout(column);
    layout->setSpacing(8);
    layout->addLayout(titleRow());
    layout->addWidget(plainLabel("Label point clouds, point by point and through time.", "quiet"));
    layout->addSpacing(16);
    for (const char* id : {"file.open-folder", "file.open-file", "file.import", "team.take"})
        layout->addWidget(startButton(actions[id]));
    layout->addSpacing(8);
    layout->addWidget(
        plainLabel("New here? The sample takes you from a first click to an exported scene.", "quiet"));
    auto* learning = new QHBoxLayout;
    for (const char* id : {"file.sample", "help.manual"}) learning->addWidget(startButton(actions[id]));
    layout->addLayout(learning);
    layout->addWidget(progress);
    layout->addWidget(recentHeading_);
    layout->addWidget(recent_);
    (new QVBoxLayout(this))->addWidget(column, 0, Qt::AlignCenter);
    listRecentProjects();
}

void StartPage::listRecentProjects() {
    recent_->clear();
    for (const QString& folder : preferences::recentProjects()) {
        auto* item = new QListWidgetItem(icon("open"), folder, recent_);
        item->setData(Qt::UserRole, folder);
        item->setToolTip(plainTip(folder));
    }
    recent_->setVisible(recent_->count() > 0);
    recentHeading_->setVisible(recent_->count() > 0);
}

}  // namespace stipple::ui
