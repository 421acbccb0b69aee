#include "ui/kit/text.h"

#include <QLabel>
#include <QLocale>

namespace stipple::ui {

QString pathText(const Path& path) {
    return QString::fromStdString(Path(path).make_preferred().string());
}

Path toPath(const QString& text) {
    return text.toStdString();
}

QString linesText(const std::vector<std::string>& lines) {
    QStringList texts;
    for (const std::string& line : lines) texts << QString::fromStdString(line);
    return texts.join('\n');
}

QString countText(std::uint64_t count, const QString& noun) {
    return QLocale(QLocale::English).toString(qulonglong{count}) + ' ' + noun + (count == 1 ? "" : "s");
}

QString shortCount(std::uint64_t count) {
    if (count < 1000) return QString::number(count);
    if (count < 999'500) return QString::number(count / 1e3, 'g', 3) + " k";
    if (count < 999'500'000) return QString::number(count / 1e6, 'g', 3) + " M";
    return QString::number(count / 1e9, 'g', 3) + " G";
}

QString lengthText(double metres) {
    const double size = std::abs(metres);
    if (size >= 1000) return QString::number(metres / 1000, 'g', 5) + " km";
    if (size >= 1) return QString::number(std::round(metres * 100) / 100) + " m";
    if (size >= 0.01) return QString::number(metres * 100, 'g', 3) + " cm";
    return QString::number(std::round(metres * 1e5) / 100) + " mm";
}

QString labelText(const Schema& schema, Label label) {
    const QString name = QString::fromStdString(schema.describe(classOf(label)).name);
    return instanceOf(label) == 0 ? name : name + " #" + QString::number(instanceOf(label));
}

QString modeText(Mode mode) {
    constexpr std::array names{"Overwrite", "No overwrite", "Update", "Delete"};
    return names[static_cast<int>(mode)];
}

QString windowText(const ScanWindow& window, std::size_t scans) {
    if (window.first == window.last) return QString("scan %1").arg(window.first);
    if (window.countWithin(0, scans - 1) == scans) return "all " + countText(scans, "scan");
    return QString("scans %1–%2").arg(window.first).arg(window.last) +
           (window.stride > 1 ? QString(", one in every %1").arg(window.stride) : "");
}

QLabel* plainLabel(const QString& text, const char* styleName) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setObjectName(styleName);
    return label;
}

QString plainTip(const QString& text) {
    return "<p style='white-space:pre'>" + text.toHtmlEscaped() + "</p>";
}

QString plainMenuText(QString text) {
    return text.replace('&', "&&");
}

}  // namespace stipple::ui
