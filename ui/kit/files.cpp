#include "ui/kit/files.h"

#include <QDir>
#include <QSaveFile>
#include <QStandardPaths>

#include "ui/kit/text.h"

namespace stipple::ui {

Path dataFolder() {
    return toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) / "stipple";
}

Path typedPath(QString text, const Path& base) {
    text = text.trimmed();
    if (text.startsWith("~/")) text.replace(0, 1, QDir::homePath());
    return text.isEmpty() ? Path() : base / toPath(text);
}

void saveText(const Path& file, std::string_view text) {
    QSaveFile output(pathText(file));
    if (!output.open(QIODevice::WriteOnly) || output.write(QByteArray(text.data(), text.size())) < 0 ||
        !output.commit())
        failIn(file, "cannot write: {}", output.errorString().toStdString());
}

}  // namespace stipple::ui
