#pragma once

#include <QIcon>
#include <functional>
#include <optional>
#include <vector>

class QWidget;

namespace stipple::ui {

struct PaletteEntry {
    QString text;
    /// Shown beside it: its keys, or what kind of thing it is.
    QString detail;
    QIcon icon;
    std::function<void()> run;
};

/// How well `text` answers `query`, higher being better. Nothing unless it has the query's letters in order.
std::optional<int> fuzzyScore(const QString& query, const QString& text);

/// Opens a search over `commands` at the top of `window`, and returns at once.
void showCommandPalette(QWidget& window, std::vector<PaletteEntry> commands, const QString& prompt);

}  // namespace stipple::ui
