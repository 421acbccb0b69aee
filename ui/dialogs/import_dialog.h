#pragma once

#include <QString>
#include <functional>

#include "core/io/source_options.h"

class QWidget;

namespace stipple::ui {

/// The dialog's pages.
enum class ImportTopic { Points, Poses, Labels, Classes, Units };

inline constexpr std::array importTopicNames{"Points", "Poses", "Labels", "Classes", "Units"};

struct ImportRequest {
    Path source;
    SourceOptions options;
};

/// Sets every flag of `stipple import`. A `remark` says what opening will do. Calls nothing on a cancel.
void showImportDialog(QWidget& window, const ImportRequest& start, ImportTopic topic, const QString& remark,
                      std::function<void(const ImportRequest&)> open);

}  // namespace stipple::ui
