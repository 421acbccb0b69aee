#include "ui/actions/command_palette.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

#include "ui/kit/theme.h"

namespace stipple::ui {
namespace {

constexpr std::size_t mostShown = 100;

bool startsWord(const QString& text, qsizetype place) {
    return place == 0 || !text[place - 1].isLetterOrNumber();
}

/// Takes each letter at its first chance from `start` on. Runs and the starts of words count most.
std::optional<int> scoreFrom(const QString& letters, const QString& text, qsizetype start) {
    int score = 0;
    qsizetype next = start;
    for (const QChar letter : letters) {
        const qsizetype place = text.indexOf(letter, next);
        if (place < 0) return std::nullopt;
        score += (place == next && next > start ? 100 : 0) + (startsWord(text, place) ? 120 : 0);
        next = place + 1;
    }
    return score;
}

class CommandPalette : public QFrame {
public:
    CommandPalette(QWidget& window, std::vector<PaletteEntry> commands, const QString& prompt)
        : QFrame(&window, Qt::Popup), commands_(std::move(commands)) {
        setObjectName("commandPalette");
        setAttribute(Qt::WA_DeleteOnClose);
        query_->setPlaceholderText(prompt);
        query_->installEventFilter(this);
        list_->setColumnCount(2);
        list_->setHeaderHidden(true);
        list_->setRootIsDecorated(false);
        list_->setFocusPolicy(Qt::NoFocus);
        list_->header()->setStretchLastSection(false);
        list_->header()->setSectionResizeMode(0, QHeaderView::Stretch);
        list_->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(query_);
        layout->addWidget(list_);
        connect(query_, &QLineEdit::textChanged, this, &CommandPalette::search);
        connect(query_, &QLineEdit::returnPressed, this, &CommandPalette::runCurrent);
        connect(list_, &QTreeWidget::itemClicked, this, &CommandPalette::runCurrent);

        resize(560, 400);
        move(window.mapToGlobal(QPoint((window.width() - width()) / 2, 80)));
        search({});
        query_->setFocus();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override {
        if (event->type() != QEvent::KeyPress) return false;
        const int key = static_cast<QKeyEvent*>(event)->key();
        const bool moves =
            key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown;
        return moves && QCoreApplication::sendEvent(list_, event);
    }

private:
    void search(const QString& query) {
        std::vector<std::pair<int, int>> ranked;
        for (int number = 0; number < std::ssize(commands_); ++number) {
            if (const auto score = fuzzyScore(query, commands_[number].text))
                ranked.emplace_back(-*score, number);
        }
        std::ranges::sort(ranked);
        ranked.resize(std::min(ranked.size(), mostShown));
        list_->clear();
        for (const auto& [score, number] : ranked) {
            const PaletteEntry& command = commands_[number];
            auto* item = new QTreeWidgetItem(list_, {command.text, command.detail + ' '});
            item->setIcon(0, command.icon.isNull() ? icon("blank") : command.icon);
            item->setForeground(1, theme::quietText);
            item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
            item->setData(0, Qt::UserRole, number);
        }
        list_->setCurrentItem(list_->topLevelItem(0));
    }

    void runCurrent() {
        if (!list_->currentItem()) return;
        const auto run = commands_[list_->currentItem()->data(0, Qt::UserRole).toInt()].run;
        close();
        // Later, since a command may destroy the palette's parent.
        QMetaObject::invokeMethod(parentWidget(), run, Qt::QueuedConnection);
    }

    std::vector<PaletteEntry> commands_;
    QLineEdit* query_ = new QLineEdit;
    QTreeWidget* list_ = new QTreeWidget;
};

}  // namespace

std::optional<int> fuzzyScore(const QString& query, const QString& text) {
    const QString letters = query.toCaseFolded().remove(' ');
    if (letters.isEmpty()) return 0;
    const QString folded = text.toCaseFolded();
    std::optional<int> best;
    for (qsizetype start = folded.indexOf(letters[0]); start >= 0;
         start = folded.indexOf(letters[0], start + 1)) {
        best = std::max(best, scoreFrom(letters, folded, start));
    }
    return best ? std::optional<int>(*best - text.size()) : std::nullopt;
}

void showCommandPalette(QWidget& window, std::vector<PaletteEntry> commands, const QString& prompt) {
    (new CommandPalette(window, std::move(commands), prompt))->show();
}

}  // namespace stipple::ui
