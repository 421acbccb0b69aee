#pragma once

#include <QString>
#include <cstdint>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/edit/label_rule.h"
#include "core/model/play.h"
#include "core/model/schema.h"

class QLabel;

namespace stipple::ui {

QString pathText(const Path& path);
Path toPath(const QString& text);

/// One on each line.
QString linesText(const std::vector<std::string>& lines);

/// "1 point", "12,345 points".
QString countText(std::uint64_t count, const QString& noun);
/// "950", "12.3 k", "4.56 M".
QString shortCount(std::uint64_t count);
/// "4.2 mm", "35 cm", "12.34 m", "1.2 km".
QString lengthText(double metres);
/// "car", or "car #3" for an object.
QString labelText(const Schema& schema, Label label);
QString modeText(Mode mode);
/// "scan 4", "scans 4–13" or "all 100 scans".
QString windowText(const ScanWindow& window, std::size_t scans);

// For the user's text, which must never be read as markup or as a mnemonic.
QLabel* plainLabel(const QString& text = {}, const char* styleName = "");
QString plainTip(const QString& text);
QString plainMenuText(QString text);

}  // namespace stipple::ui
