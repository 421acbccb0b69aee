#include <QBoxLayout>

#include "core/review/remarks.h"
#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/camera_moves.h"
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
        connect(list_, &QTreeWidget::itemClicked, this, &RemarkList::click);
        change({});
    }

private:
    /// Each change starts from what is on disk, so none can overwrite another.
    void change(const std::function<void(std::vector<Remark>&)>& apply) {
        session_.jobs().run(Lane::Edits, apply ? "Saving the remark" : "",
                            [this, apply, project = session_.project()](Progress&) {
                                std::vector<Remark> remarks = loadRemarks(*project);
                                if (apply) {
                                    apply(remarks);
                                    saveRemarks(*project, remarks);
                                }
                                return [this, remarks] { list(remarks); };
                            });
    }

    void list(const std::vector<Remark>& remarks) {
        remarks_ = remarks;
        list_->clear();
        for (const Remark& remark : remarks) {
            const QString text = QString::fromStdString(remark.text);
            auto* row = new QTreeWidgetItem(list_, {{}, text, QString("scan %1").arg(remark.scan)});
            row->setIcon(ResolvedColumn, icon(remark.resolved ? "tick" : "state-highlight"));
            row->setToolTip(ResolvedColumn, remark.resolved ? "Open it again" : "Resolve it");
            row->setToolTip(TextColumn, plainTip(text));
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
                    change([place, text](std::vector<Remark>& remarks) {
                        remarks.emplace_back(place).text = text;
                    });
                });
    }

    void click(QTreeWidgetItem* row, int column) {
        const std::size_t number = list_->indexOfTopLevelItem(row);
        const Remark remark = remarks_[number];
        if (column == ResolvedColumn) {
            change([number, remark](std::vector<Remark>& remarks) {
                remarks.at(number).resolved = !remark.resolved;
            });
            return;
        }
        session_.change([&](SessionState& state) { state.scans.reveal(remark.scan, remark.scan); });
        flyTo(session_, {remark.position, remark.position});
        Q_EMIT session_.advised(QString::fromStdString(remark.text));
    }

    Session& session_;
    LatestQuery pinQuery_{session_.jobs()};
    QTreeWidget* list_ = panelList("remarks", TextColumn, {26, 0, 76});
    std::vector<Remark> remarks_;
};

}  // namespace

QWidget* makeRemarkList(Session& session, Actions& actions) {
    return new RemarkList(session, actions);
}

}  // namespace stipple::ui
