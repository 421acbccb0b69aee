#pragma once

#include <QDialog>
#include <functional>

#include "core/project/project.h"
#include "ui/dialogs/export_request.h"
#include "ui/session/jobs.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QListWidget;
class QProgressBar;
class QSpinBox;

namespace stipple::ui {

/// The title of an export's job.
inline constexpr const char* exportTitle = "Export";

/// Asks where and how to export, then shows the progress. Closing it leaves the export running.
class ExportDialog : public QDialog {
public:
    ExportDialog(QWidget& parent, const Project& project, Jobs& jobs,
                 const std::optional<ExportRequest>& last);

    /// Starts the export.
    std::function<void(const ExportRequest&)> onExport;

    /// For a source with no images.
    void hideImageColours();
    /// Lets the user mend the choices and try again.
    void showFailure(const QString& message);

private:
    void layOut();
    void listClasses(const Project& project);
    void fill(const ExportRequest& request);
    ExportRequest request() const;
    bool writesFolder() const;
    void fitDestinationToFormat();
    void warnOfReplacing();
    void browse(QLineEdit& field, bool destination);
    void start();
    void cancel();
    void setRunning(bool running);
    void showProgress();

    ProjectInfo info_;
    Jobs& jobs_;
    QWidget* choices_;
    QLineEdit* destination_;
    QComboBox* format_;
    QSpinBox* firstScan_;
    QSpinBox* lastScan_;
    QCheckBox* merge_;
    QCheckBox* someClasses_;
    QListWidget* classes_;
    QLineEdit* classMap_;
    QCheckBox* colours_;
    QCheckBox* imageColours_;
    QCheckBox* classesOnly_;
    QCheckBox* localOrigin_;
    QLabel* status_;
    QProgressBar* progress_;
    QPushButton* go_;
    QPushButton* hide_;
};

}  // namespace stipple::ui
