#include "ui/tools/selector.h"

#include "core/edit/preview.h"
#include "ui/kit/text.h"
#include "ui/session/edits.h"
#include "ui/session/pointer.h"

namespace stipple::ui {

void Selector::preview(const Shape& shape, Combine combine, const InImage& image) {
    previewQuery_.run([this, shape, combine, built = built_, project = session_.project(),
                       workspace = session_.pointer().drawingIn(image),
                       rule = session_.state().strokeRule()](Progress& progress) {
        auto taken = std::make_shared<const Selection>(selectShape(*project, workspace, shape, progress));
        Selection shown = !combine ? wouldChange(*project, workspace, taken, rule, progress)
                          : built  ? *built
                                   : Selection();
        if (combine) shown.combine(*combine, *taken);
        const std::uint64_t points = shown.size();
        return [this, points, mark = std::make_shared<const Selection>(std::move(shown))] {
            previewedPoints_ = points;
            session_.mark(MarkKind::Selection, mark);
            Q_EMIT changed();
        };
    });
}

void Selector::endPreview() {
    previewQuery_.drop();
    previewedPoints_.reset();
    showBuilt();
}

void Selector::combine(const Shape& shape, Selection::Combine how, const InImage& image) {
    if (!building_) building_ = std::make_shared<Selection>();
    session_.jobs().run(Lane::Edits, "Selecting",
                        [this, shape, how, building = building_, project = session_.project(),
                         workspace = session_.pointer().drawingIn(image)](Progress& progress) {
                            building->combine(how, selectShape(*project, workspace, shape, progress));
                            return [this, building, points = building->size(),
                                    copy = std::make_shared<const Selection>(*building)] {
                                if (building != building_) return;
                                built_ = copy;
                                selectedPoints_ = points;
                                showBuilt();
                            };
                        });
}

QString Selector::caption() const {
    return selectedPoints_
               ? countText(*selectedPoints_, "point") + " selected: Enter labels those in play, Esc drops"
               : "";
}

bool Selector::apply() {
    if (!building_) return false;
    session_.edits().run("Selection", command::LabelSelection{building_, session_.edits().takeRule()});
    return clear();
}

bool Selector::clear() {
    const bool any = std::exchange(building_, nullptr) != nullptr;
    built_.reset();
    selectedPoints_.reset();
    showBuilt();
    return any;
}

void Selector::showBuilt() {
    session_.mark(MarkKind::Selection, built_);
    Q_EMIT changed();
}

}  // namespace stipple::ui
