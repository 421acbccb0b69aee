#pragma once

#include "core/io/source.h"
#include "ui/dialogs/import_dialog.h"

namespace stipple::ui {

class Banner;

/// Says what an import took, below `hint`, with a button to change each part. Where poses are missing or
/// smear, another offers to estimate them. Both kinds call `change` with the options to start from.
void showImportSummary(Banner& banner, const SourceInfo& source, const QString& hint,
                       const std::function<void(ImportTopic, const SourceOptions&)>& change);

}  // namespace stipple::ui
