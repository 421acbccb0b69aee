#include "ui/kit/theme.h"

#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPalette>

namespace stipple::ui {

void applyTheme() {
    QApplication::setStyle("Fusion");
    QPalette palette(QColor(0x2c, 0x30, 0x38), theme::panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, theme::text);
        palette.setColor(QPalette::Disabled, role, theme::quietText.darker(140));
    }
    palette.setColor(QPalette::Base, theme::well);
    palette.setColor(QPalette::AlternateBase, theme::panel);
    palette.setColor(QPalette::ToolTipBase, theme::well);
    palette.setColor(QPalette::PlaceholderText, theme::quietText);
    palette.setColor(QPalette::Highlight, QColor(0x24, 0x55, 0x74));
    palette.setColor(QPalette::Link, theme::accent);
    QApplication::setPalette(palette);
    qApp->setStyleSheet(resource("resources/theme.qss"));
    QApplication::setWindowIcon(icon("stipple"));
}

QIcon icon(const QString& name) {
    static QHash<QString, QIcon> loaded;
    if (!loaded.contains(name)) loaded.insert(name, QIcon(":/resources/icons/" + name + ".svg"));
    return loaded.value(name);
}

QIcon swatch(Rgb colour) {
    static QHash<Rgb, QIcon> made;
    if (made.contains(colour)) return made.value(colour);
    QPixmap pixmap(48, 48);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme::line.lighter(), 2));
    painter.setBrush(QColor(colour));
    painter.drawRoundedRect(6, 6, 36, 36, 8, 8);
    painter.end();
    QIcon result(pixmap);
    result.addPixmap(pixmap, QIcon::Selected);
    return made[colour] = result;
}

QByteArray resource(const QString& path) {
    QFile file(":/" + path);
    file.open(QIODevice::ReadOnly);
    return file.readAll();
}

}  // namespace stipple::ui
