#include "ui/help/first_steps.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <array>

#include "ui/dialogs/export_request.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/session/opening.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

/// What the user has done so far. The steps follow from it, so they survive a restart and an undo.
struct Attainment {
    std::size_t classes = 0;
    double labelledShare = 0;
    bool exported = false;
};

struct Step {
    /// With the keys of the actions in place of %1 and %2.
    const char* text;
    std::vector<const char*> actions;
    bool (*done)(const Attainment&);
};

const std::array<Step, 5>& steps() {
    static const std::array<Step, 5> all{
        Step{"Label a car: press %1, click a parked one, and press Enter. The wheel zooms, the right button "
             "orbits, and %2 undoes.",
             {"tool.object", "edit.undo"},
             [](const Attainment& now) { return now.classes >= 1; }},
        {"Press %1 for the brush, and %2 so that it takes only what you see. Dab some road, sidewalk, "
         "building and vegetation, choosing each on the left.",
         {"tool.brush", "tool.visible-only"},
         [](const Attainment& now) { return now.classes >= 5 || now.labelledShare > 0.9; }},
        {"Press %1, and Stipple tints the drive from your dabs. Dab wherever it is wrong. Then %2 accepts "
         "the tint, and again if points are left.",
         {"learn.toggle", "learn.accept"},
         [](const Attainment& now) { return now.labelledShare > 0.9; }},
        {"The scene is labelled, and already saved. Press %1 and then Enter to export it.",
         {"file.export"},
         [](const Attainment& now) { return now.exported; }},
        {"That is a finished scene. %1 opens a drive of your own, and %2 the manual.",
         {"file.open-folder", "help.manual"},
         [](const Attainment&) { return false; }}};
    return all;
}

Attainment attainmentOf(const Project& project) {
    const Project::Snapshot now = project.snapshot();
    Attainment attained{.exported = lastExport(project).has_value()};
    double all = 0, labelled = 0;
    for (const auto& [id, points] : now.counts->total().byClass()) {
        all += static_cast<double>(points);
        if (now.schema->isUnlabelled(id)) continue;
        labelled += static_cast<double>(points);
        ++attained.classes;
    }
    attained.labelledShare = all > 0 ? labelled / all : 0;
    return attained;
}

class FirstSteps : public QFrame {
public:
    explicit FirstSteps(Workbench& workbench)
        : session_(workbench.session()), actions_(workbench.commands()), looking_(session_.jobs()) {
        setObjectName("firstSteps");
        text_->setObjectName("first step");
        text_->setWordWrap(true);
        // Steps of any length leave the view its size.
        text_->setFixedHeight(2 * text_->fontMetrics().lineSpacing() + 2);
        text_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(8, 3, 8, 3);
        row->addWidget(number_);
        row->addSpacing(8);
        row->addWidget(text_, 1);
        row->addWidget(pushButton("Hide", [this] { hide(); }));
        workbench.addAboveView(this);
        connect(&session_, &Session::projectChanged, this, &FirstSteps::look);
        // The end of an export is only a note.
        connect(&session_, &Session::noted, this, &FirstSteps::look);
        look();
    }

private:
    void look() {
        looking_.run([this, project = session_.project()](Progress&) {
            return [this, attained = attainmentOf(*project)] { showStepAfter(attained); };
        });
    }

    void showStepAfter(const Attainment& attained) {
        const auto step =
            std::ranges::find_if(steps(), [&](const Step& each) { return !each.done(attained); });
        QString text = step->text;
        for (const char* id : step->actions) text = text.arg(actions_[id]->shortcut().toString());
        text_->setText(text);
        const auto number = step - steps().begin() + 1, tasks = std::ssize(steps()) - 1;
        number_->setText(number <= tasks ? QString("Step %1 of %2").arg(number).arg(tasks) : "Done");
    }

    Session& session_;
    Actions& actions_;
    LatestQuery looking_;
    QLabel* number_ = plainLabel({}, "stepNumber");
    QLabel* text_ = plainLabel();
};

}  // namespace

Feature firstStepsFeature() {
    return {{}, [](Workbench& workbench) {
                const Project& project = *workbench.session().project();
                if (project.writable() && project.info().source == sampleDriveFolder())
                    new FirstSteps(workbench);
            }};
}

}  // namespace stipple::ui
