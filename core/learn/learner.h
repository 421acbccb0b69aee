#pragma once

// Learns from a project's labels, and predicts a class for its other points.
//
// The project is cut into districts. Studying one, which is the slow part, turns its points into patches with
// features, whatever their labels. The labelled patches of each district make a small lesson, which is kept
// when the study is dropped. One classifier learns from all the lessons.

#include <memory>

#include "core/learn/prediction.h"

namespace stipple {

/// Where the user is working.
struct Focus {
    /// In the world.
    Vec3 position;
    ScanWindow scans;
};

/// For one thread at a time. A call that is cancelled or fails loses only its own work.
class Learner {
public:
    /// The most districts whose studies are in memory.
    static constexpr std::size_t mostStudies = 5;

    /// The labelled points of `teachers` teach, but for those of accepted predictions. Throws Error while
    /// the import is not complete.
    explicit Learner(const Project& project, const Play& teachers = {});
    ~Learner();

    /// Publishes a prediction for each district with points in play, one after another. Throws Error when
    /// nothing teaches.
    void predictAll(const Play& play, const TakePrediction& publish, Progress& progress);

    /// Catches up with the labels in the districts that are studied, after studying the one at the focus. If
    /// that changes anything it publishes, first for that district and again as each further one is ready.
    void follow(const Focus& focus, const TakePrediction& publish, const Progress& progress);
    /// Studies one more district near the focus, or takes the lesson of one further off. False when there is
    /// nothing left to do. follow() shows the result.
    bool widen(const Focus& focus, const Progress& progress);

    /// Those that teach, ascending.
    std::vector<ClassId> classes() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

enum class Teachers { InPlay, Everywhere };

/// The assist that learns from labelled points, and gives the others in play a class.
Assist learning(Acceptance acceptance, Teachers teachers = Teachers::InPlay);

}  // namespace stipple
