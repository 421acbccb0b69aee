#include <QBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/jobs.h"

namespace stipple::ui {
namespace {

class JobBar : public QWidget {
public:
    explicit JobBar(Jobs& jobs) : jobs_(jobs) {
        bar_->setTextVisible(false);
        bar_->setFixedWidth(160);
        QPushButton* cancel = pushButton("Cancel", [this] { shown_->progress->cancel(); });
        cancel->setObjectName("cancelJob");
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(0, 0, 0, 0);
        layout->addWidget(text_);
        layout->addWidget(bar_);
        layout->addWidget(cancel);
        lookAgain_.setSingleShot(true);
        lookAgain_.setInterval(Job::patienceMs);
        connect(&lookAgain_, &QTimer::timeout, this, &JobBar::showJob);
        connect(&jobs, &Jobs::changed, this, &JobBar::showJob);
        hide();
        showJob();
    }

private:
    void showJob() {
        shown_.reset();
        bool editSeen = false;
        for (const auto& job : jobs_.unfinished()) {
            const bool queued = job->lane == Lane::Edits && std::exchange(editSeen, true);
            if (queued || job->title.isEmpty()) continue;
            if (!job->showsProgress()) {
                if (!lookAgain_.isActive()) lookAgain_.start();
            } else {
                shown_ = job;
            }
        }
        setVisible(shown_ != nullptr);
        if (!shown_) return;
        text_->setText(shown_->stage.isEmpty() ? shown_->title : shown_->title + ": " + shown_->stage);
        bar_->setValue(shown_->percent);
    }

    Jobs& jobs_;
    /// The newest long job that is running.
    std::shared_ptr<Job> shown_;
    QLabel* text_ = plainLabel();
    QProgressBar* bar_ = new QProgressBar;
    QTimer lookAgain_;
};

}  // namespace

QWidget* makeJobBar(Jobs& jobs) {
    return new JobBar(jobs);
}

}  // namespace stipple::ui
