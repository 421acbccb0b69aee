#pragma once

#include <QTimer>

#include "core/learn/learner.h"
#include "ui/session/session.h"

namespace stipple::ui {

/// Keeps a prediction on show: the learner's, which follows the strokes and the view, or one from outside.
/// Its work runs beside the edits, so no stroke waits for it.
class Predictor : public QObject {
    Q_OBJECT

public:
    Predictor(Session& session, QObject& parent);

    void startLearning();
    void open(const Path& path);
    /// Shows a prediction from outside. In place of another such, it leaves the colouring and the filters
    /// alone.
    void offer(std::shared_ptr<const Prediction> prediction, const QString& name);
    void stop();

    bool learning() const { return learner_ != nullptr; }
    bool on() const { return learning() || prediction_; }
    /// Null until there is one.
    const std::shared_ptr<const Prediction>& prediction() const { return prediction_; }
    /// A few words on what it is doing or showing.
    QString status() const;

    /// The name by which to colour or filter.
    std::string confidenceColumn() const;
    /// Less certain points are not tinted.
    double confidence() const { return confidence_; }
    void setConfidence(double confidence);

Q_SIGNALS:
    void changed();

private:
    Focus focus() const;
    void forgetColumns();
    void followTint();
    void catchUp();
    void startNextJob();
    Jobs::Work following();
    Jobs::Work widening();
    void show(std::shared_ptr<const Prediction> prediction);

    Session& session_;
    /// Only the job that is running uses what this points to. It is empty until the first has made it.
    std::shared_ptr<std::optional<Learner>> learner_;
    WorldFrame learnedFrame_;
    std::shared_ptr<const Prediction> prediction_;
    QString outsideName_;
    double confidence_ = 0;
    std::size_t classes_ = 0;

    std::shared_ptr<Job> job_;
    /// A job that only reaches further gives way to a stroke.
    bool jobIsWidening_ = false;
    bool behind_ = false;
    bool mayWiden_ = false;
    QTimer viewSettled_;
};

}  // namespace stipple::ui
