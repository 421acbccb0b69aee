#include "ui/help/manual.h"

#include <QBoxLayout>
#include <QDesktopServices>
#include <QDialog>
#include <QDir>
#include <QListWidget>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "core/base/process.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {
namespace {

constexpr int pictureWidth = 720;

/// What follows the # in a link to that heading.
QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w\- ])");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

class Page : public QTextBrowser {
public:
    Page() {
        setObjectName("manual page");
        document()->setDocumentMargin(18);
    }

    QVariant loadResource(int type, const QUrl& name) override {
        QVariant loaded = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) return loaded;
        QImage picture = QImage::fromData(loaded.toByteArray());
        if (picture.width() <= pictureWidth) return picture;
        picture = picture.scaledToWidth(qRound(pictureWidth * devicePixelRatio()), Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatio());
        return picture;
    }

protected:
    void doSetSource(const QUrl& name, QTextDocument::ResourceType) override {
        const QUrl place = source().resolved(name);
        if (!place.isLocalFile() || !place.path().endsWith(".md")) {
            QDesktopServices::openUrl(place);
            return;
        }
        QTextBrowser::doSetSource(place, QTextDocument::MarkdownResource);
        layOut();
        scrollToAnchor(place.fragment());
    }

private:
    /// Qt's Markdown has no anchors, leaves no room round headings and cells, and lets code run off the page.
    void layOut() {
        QTextCursor edit(document());
        edit.beginEditBlock();
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            QTextCursor cursor(block);
            QTextBlockFormat wrapping;
            wrapping.setNonBreakableLines(false);
            if (block.blockFormat().nonBreakableLines()) cursor.mergeBlockFormat(wrapping);
            if (block.blockFormat().headingLevel() == 0) continue;
            QTextBlockFormat room;
            room.setTopMargin(block.position() == 0 ? 0 : 18);
            room.setBottomMargin(6);
            cursor.mergeBlockFormat(room);
            QTextCharFormat anchor;
            anchor.setAnchor(true);
            anchor.setAnchorNames({anchorOf(block.text())});
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            cursor.mergeCharFormat(anchor);
        }
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            auto* table = qobject_cast<QTextTable*>(frame);
            if (table == nullptr) continue;
            QTextTableFormat format = table->format();
            format.setCellPadding(5);
            format.setCellSpacing(0);
            format.setBorderCollapse(true);
            format.setBorderBrush(palette().placeholderText());
            format.setTopMargin(8);
            format.setBottomMargin(8);
            table->setFormat(format);
        }
        edit.endEditBlock();
    }
};

/// The README, and then the pages in the order of its tables.
void listPages(QListWidget& list, const QDir& folder) {
    const auto add = [&](const QString& title, const QString& file) {
        (new QListWidgetItem(title, &list))
            ->setData(Qt::UserRole, QUrl::fromLocalFile(folder.filePath(file)));
    };
    add("Overview", "README.md");
    QFile readme(folder.filePath("README.md"));
    if (!readme.open(QIODevice::ReadOnly)) return;
    static const QRegularExpression link(R"(\[([^\]]+)\]\((docs/[^)#]+\.md)\))");
    for (const QString& line : QString::fromUtf8(readme.readAll()).split('\n')) {
        if (!line.startsWith('|')) continue;
        for (const QRegularExpressionMatch& page : link.globalMatch(line.section('|', 1, 1)))
            add(page.captured(1).left(1).toUpper() + page.captured(1).mid(1), page.captured(2));
    }
}

}  // namespace

void showManual(QWidget& parent) {
    if (auto* open = parent.findChild<QDialog*>("manual")) return open->activateWindow();
    auto* dialog = new QDialog(&parent);
    dialog->setObjectName("manual");
    dialog->setWindowTitle("Manual");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->resize(1040, 700);

    auto* page = new Page;
    auto* pages = new QListWidget;
    pages->setObjectName("manual pages");
    QLineEdit* search = searchField("Find on this page");
    for (QWidget* widget : std::initializer_list<QWidget*>{pages, search}) widget->setFixedWidth(210);
    auto* side = new QVBoxLayout;
    side->addWidget(search);
    side->addWidget(pages);
    auto* row = new QHBoxLayout(dialog);
    row->addLayout(side);
    row->addWidget(page, 1);

    QObject::connect(search, &QLineEdit::returnPressed, page, [=] {
        if (page->find(search->text())) return;
        page->moveCursor(QTextCursor::Start);
        page->find(search->text());
    });
    QObject::connect(pages, &QListWidget::currentItemChanged, page, [page](const QListWidgetItem* item) {
        if (item != nullptr) page->setSource(item->data(Qt::UserRole).toUrl());
    });
    QObject::connect(page, &QTextBrowser::sourceChanged, pages, [pages](const QUrl& shown) {
        const QSignalBlocker quiet(pages);
        for (int place = 0; place < pages->count(); ++place) {
            if (pages->item(place)->data(Qt::UserRole).toUrl().matches(shown, QUrl::RemoveFragment))
                pages->setCurrentRow(place);
        }
    });
    listPages(*pages, QDir(pathText(programFolder().parent_path() / "share/doc/stipple")));
    pages->setCurrentRow(0);
    page->setFocus();
    dialog->show();
}

}  // namespace stipple::ui
