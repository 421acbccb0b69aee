#include <QBoxLayout>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>
#include <QToolButton>

#include "core/edit/class_list.h"
#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/class_choices.h"
#include "ui/session/edits.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

enum Column { KeyColumn, NameColumn, IdColumn, ShownColumn, StateColumn, LockColumn };

/// In the order of PointState.
constexpr std::array stateNames{"default", "hide", "discard", "highlight", "fade"};

QIcon stateIcon(PointState state) {
    return icon(QString("state-") + stateNames[static_cast<int>(state)]);
}

constexpr int countRole = Qt::UserRole + 1;

/// Draws a digit as a key, and a class's count where its name leaves room.
class ClassDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        if (!index.parent().isValid()) return;
        painter->save();
        painter->setPen(theme::quietText);
        const QString text = index.data().toString();
        if (index.column() == KeyColumn && !text.isEmpty()) {
            painter->setRenderHint(QPainter::Antialiasing);
            painter->drawRoundedRect(QRectF(option.rect).adjusted(2.5, 2.5, -2.5, -2.5), 3, 3);
        }
        const QString count = index.data(countRole).toString();
        const int room = option.rect.width() - option.decorationSize.width() - 18;
        if (option.fontMetrics.horizontalAdvance(text + count) < room)
            painter->drawText(option.rect.adjusted(0, 0, -2, 0), Qt::AlignRight | Qt::AlignVCenter, count);
        painter->restore();
    }
};

class ClassPanel : public QWidget {
public:
    ClassPanel(Session& session, Actions& actions) : session_(session), actions_(actions) {
        auto* top = new QHBoxLayout;
        top->addWidget(search_);
        top->addWidget(actions.button("class.add"));
        top->addWidget(actions.button("class.edit"));
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(6, 2, 6, 6);
        layout->addLayout(top);
        layout->addWidget(list_);

        list_->setItemDelegate(new ClassDelegate(list_));
        list_->setHeaderLabels({"", "Class", "Id", "", "", ""});
        list_->headerItem()->setTextAlignment(IdColumn, Qt::AlignRight | Qt::AlignVCenter);
        list_->setHeaderHidden(false);
        list_->setSelectionMode(QAbstractItemView::NoSelection);
        list_->setContextMenuPolicy(Qt::CustomContextMenu);
        connect(list_, &QTreeWidget::itemClicked, this, &ClassPanel::click);
        connect(list_, &QTreeWidget::itemDoubleClicked, this, &ClassPanel::click);
        connect(list_, &QWidget::customContextMenuRequested, this, &ClassPanel::showClassMenu);
        connect(search_, &QLineEdit::textChanged, this,
                [this](const QString& text) { filterTree(*list_, text); });
        connect(search_, &QLineEdit::returnPressed, this, &ClassPanel::chooseFirstFound);
        connect(&session, &Session::projectChanged, this, &ClassPanel::showProject);
        connect(&session, &Session::stateChanged, this, &ClassPanel::showState);
        showProject();
    }

private:
    static std::optional<ClassId> classAt(const QTreeWidgetItem* item) {
        if (!item || !item->parent()) return std::nullopt;
        return item->data(NameColumn, Qt::UserRole).toUInt();
    }

    void rebuild() {
        list_->clear();
        rows_.clear();
        shownActive_.reset();
        QMap<QString, QTreeWidgetItem*> groups;
        for (const ClassInfo& info : classes_) {
            const QString group = info.group.empty() ? "other" : QString::fromStdString(info.group);
            if (!groups.contains(group)) groups[group] = groupItem(*list_, group);
            auto* row = rows_[info.id] = new QTreeWidgetItem(groups[group]);
            row->setText(NameColumn, QString::fromStdString(info.name));
            row->setIcon(NameColumn, swatch(info.colour));
            row->setData(NameColumn, Qt::UserRole, info.id);
            row->setText(IdColumn, QString::number(info.id));
            row->setText(KeyColumn, info.digit ? QString::number(*info.digit) : "");
            row->setToolTip(KeyColumn, "The key that chooses it");
            row->setToolTip(ShownColumn, "Discard from play, or bring back");
            row->setToolTip(StateColumn, "Hide, highlight or fade");
            row->setToolTip(LockColumn, "Lock against edits");
            row->setTextAlignment(KeyColumn, Qt::AlignCenter);
            row->setTextAlignment(IdColumn, Qt::AlignRight | Qt::AlignVCenter);
            row->setForeground(IdColumn, theme::quietText);
        }
        filterTree(*list_, search_->text());
        showState();
    }

    void showProject() {
        if (auto classes = listedClasses(session_); classes != classes_) {
            classes_ = std::move(classes);
            rebuild();
        }
        auto counts = session_.project()->counts()->total().byClass();
        for (const auto& [id, row] : rows_) {
            row->setData(NameColumn, countRole, counts[id] == 0 ? "" : shortCount(counts[id]));
            row->setToolTip(NameColumn,
                            plainTip(row->text(NameColumn) + '\n' + countText(counts[id], "point")));
        }
    }

    void showState() {
        const SessionState& state = session_.state();
        if (std::exchange(colourBlind_, state.workspace.display.colourBlind) !=
            state.workspace.display.colourBlind)
            showProject();
        const ClassId active = classOf(state.rule.target);
        for (const auto& [id, row] : rows_) {
            const PointState shown = ownState(state, id);
            const bool discarded = shown == PointState::Discard;

            row->setForeground(NameColumn, discarded ? theme::quietText : theme::text);
            setIcon(*row, ShownColumn, discarded ? stateIcon(shown) : icon("shown"));
            setIcon(*row, StateColumn, stateIcon(discarded ? PointState::Default : shown));
            setIcon(*row, LockColumn, icon(state.workspace.locked.contains(id) ? "locked" : "unlocked"));
            const QBrush background = id == active ? palette().highlight() : QBrush();
            for (int column = KeyColumn; column <= LockColumn; ++column)
                row->setBackground(column, background);
        }
        if (std::exchange(shownActive_, active) != active && rows_.contains(active))
            list_->scrollToItem(rows_[active]);
    }

    /// Qt cannot compare icons, so it would repaint the row at every step of a playback.
    static void setIcon(QTreeWidgetItem& row, int column, const QIcon& wanted) {
        if (row.icon(column).cacheKey() != wanted.cacheKey()) row.setIcon(column, wanted);
    }

    void click(QTreeWidgetItem* item, int column) {
        const auto id = classAt(item);
        if (!id) return;
        if (column == ShownColumn) {
            session_.change([&](SessionState& state) { toggleState(state, *id, PointState::Discard); });
        } else if (column == LockColumn) {
            session_.change([&](SessionState& state) { toggleLock(state, *id); });
        } else if (column == StateColumn) {
            showStateMenu(*id, list_->visualItemRect(item).bottomRight());
        } else {
            session_.chooseClass(*id);
        }
    }

    void chooseFirstFound() {
        QTreeWidgetItemIterator row(list_,
                                    QTreeWidgetItemIterator::NotHidden | QTreeWidgetItemIterator::NoChildren);
        if (const auto id = classAt(*row)) session_.chooseClass(*id);
        search_->clear();
    }

    void showStateMenu(ClassId id, const QPoint& place) {
        QMenu* menu = popupMenu(*this);
        for (std::size_t number = 0; number < stateNames.size(); ++number) {
            const auto wanted = static_cast<PointState>(number);
            menu->addAction(stateIcon(wanted), stateNames[number], [this, id, wanted] {
                session_.change([&](SessionState& state) { state.workspace.play.states.set({id}, wanted); });
            });
        }
        menu->popup(list_->viewport()->mapToGlobal(place));
    }

    void showClassMenu(const QPoint& place) {
        const auto id = classAt(list_->itemAt(place));
        if (!id) return;
        session_.chooseClass(*id);
        QMenu* menu = popupMenu(*this);
        for (const char* action :
             {"class.solo", "class.lock", "class.from", "class.rename", "class.recolour", "class.remap"}) {
            menu->addAction(actions_[action]);
        }
        QMenu* digits = menu->addMenu("Give it the key");
        for (int digit = 0; digit < 10; ++digit) {
            digits->addAction(QString::number((digit + 1) % 10), [this, id, digit] {
                session_.edits().run("Classes", {},
                                     [id, digit, project = session_.project(), state = session_.state()] {
                                         Schema schema = withDigits(*project->schema(), state);
                                         if (!schema.find(*id))
                                             schema.classes.push_back(schema.describe(*id));
                                         giveDigit(schema, *id, (digit + 1) % 10);
                                         return command::SetClasses{schema};
                                     });
            });
        }
        menu->popup(list_->viewport()->mapToGlobal(place));
    }

    Session& session_;
    Actions& actions_;
    QLineEdit* search_ = searchField("Search classes");
    QTreeWidget* list_ = panelList("classes", NameColumn, {20, 0, asContents, 22, 20, 22});
    std::vector<ClassInfo> classes_;
    std::map<ClassId, QTreeWidgetItem*> rows_;
    std::optional<ClassId> shownActive_;
    bool colourBlind_ = false;
};

}  // namespace

QWidget* makeClassPanel(Session& session, Actions& actions) {
    return new ClassPanel(session, actions);
}

}  // namespace stipple::ui
