#include <QBoxLayout>
#include <QDateTime>
#include <QMenu>

#include "core/commands/command.h"
#include "core/review/remarks.h"
#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"
#include "ui/session/pointer.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

enum Column { ResolvedColumn, TextColumn, ScanColumn };

class RemarkList : public QWidget {
public:
    RemarkList(Session& session, Actions& actions) : session_(session) {
        actions.bind("review.remark", *this, {[this] { ask(); }});
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(0, 0, 0, 0);
        layout->addWidget(list_);
        list_->setColumnHidden(ScanColumn, !isDrive(session));
        list_->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(list_, &QWidget::customContextMenuRequested, this, &RemarkList::showMenu);
        connect(list_, &QTreeWidget::itemClicked, this, &RemarkList::click);
        connect(&session, &Session::projectChanged, this, [this] {
            if (*session_.project()->remarks() != remarks_) list(*session_.project()->remarks());
        });
        list(*session.project()->remarks());
    }

private:
    void change(const ProjectCommand& command) { session_.edits().run("Remark", command); }

    void showMenu(const QPoint& place) {
        QTreeWidgetItem* row = list_->itemAt(place);
        if (!row) return;
        list_->setCurrentItem(row);
        const Remark remark = remarks_[list_->indexOfTopLevelItem(row)];
        QMenu* menu = popupMenu(*this);
        menu->addAction("&Go to it", [this, remark] { visit(remark); });
        menu->addAction(remark.resolved ? "&Open it again" : "&Resolve it",
                        [this, remark] { toggle(remark); });
        menu->addAction("&Edit…", [this, remark] {
            askText(*this, "Remark", "Its text:", remark.text,
                    [this, id = remark.id](const std::string& text) {
                        change(command::ChangeRemark{.id = id, .text = text});
                    });
        });
        menu->addAction("&Delete", [this, remark] { change(command::DeleteRemark{remark.id}); });
        menu->popup(list_->viewport()->mapToGlobal(place));
    }

    void list(const std::vector<Remark>& remarks) {
        remarks_ = remarks;
        list_->clear();
        for (const Remark& remark : remarks) {
            const QString text = QString::fromStdString(remark.text);
            auto* row = new QTreeWidgetItem(list_, {{}, text, QString("scan %1").arg(remark.scan)});
            row->setIcon(ResolvedColumn, icon(remark.resolved ? "tick" : "state-highlight"));
            row->setToolTip(ResolvedColumn, remark.resolved ? "Open it again" : "Resolve it");
            row->setToolTip(TextColumn, plainTip((text + '\n' + bylineOf(remark)).trimmed()));
            row->setForeground(TextColumn, remark.resolved ? theme::quietText : theme::text);
            row->setForeground(ScanColumn, theme::quietText);
        }
        pinQuery_.run([this, remarks, project = session_.project()](Progress& progress) {
            return [this,
                    pinned = std::make_shared<const Selection>(pinnedPoints(*project, remarks, progress))] {
                session_.mark(MarkKind::Pins, pinned->size() > 0 ? pinned : nullptr);
            };
        });
    }

    /// At the point under the cursor or, from a menu or a button, in the middle of the view.
    void ask() {
        const auto& hit = session_.pointer().hovered();
        const Remark place{.scan = hit ? hit->id.scan : session_.state().scans.current(),
                           .position = hit ? hit->position : session_.camera().target};
        askText(*this, "Remark",
                hit ? "About the point under the cursor:" : "About the middle of the view:", {},
                [this, place](const std::string& text) {
                    Remark remark = place;
                    remark.text = text;
                    change(command::AddRemark{remark});
                });
    }

    void click(QTreeWidgetItem* row, int column) {
        const Remark remark = remarks_[list_->indexOfTopLevelItem(row)];
        if (column == ResolvedColumn) return toggle(remark);
        visit(remark);
    }

    void toggle(const Remark& remark) {
        change(command::ChangeRemark{.id = remark.id, .resolved = !remark.resolved});
    }

    void visit(const Remark& remark) {
        session_.change([&](SessionState& state) { state.scans.reveal(remark.scan, remark.scan); });
        flyTo(session_, {remark.position, remark.position});
        Q_EMIT session_.advised((QString::fromStdString(remark.text) + '\n' + bylineOf(remark)).trimmed());
    }

    Session& session_;
    LatestQuery pinQuery_{session_.jobs()};
    QTreeWidget* list_ = panelList("remarks", TextColumn, {26, 0, asContents});
    std::vector<Remark> remarks_;
};

}  // namespace

QString bylineOf(const Remark& remark) {
    if (remark.time == 0) return QString::fromStdString(remark.author);
    return QString::fromStdString(remark.author) + ", " +
           QDateTime::fromSecsSinceEpoch(remark.time).toString("yyyy-MM-dd hh:mm");
}

QWidget* makeRemarkList(Session& session, Actions& actions) {
    return new RemarkList(session, actions);
}

}  // namespace stipple::ui
