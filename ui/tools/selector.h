#pragma once

#include <QObject>

#include "core/select/shape.h"
#include "ui/session/session.h"

namespace stipple::ui {

/// Highlights what the shape in hand would take, and the selection that several shapes have built.
class Selector : public QObject {
    Q_OBJECT

public:
    /// With none, a shape labels at once.
    using Combine = std::optional<Selection::Combine>;

    explicit Selector(Session& session) : session_(session), previewQuery_(session.jobs()) {}

    void preview(const Shape& shape, Combine combine, const InImage& image);
    void endPreview();
    std::optional<std::uint64_t> previewedPoints() const { return previewedPoints_; }

    void combine(const Shape& shape, Selection::Combine how, const InImage& image);
    /// Labels the selection as one edit. Returns whether there was one.
    bool apply();
    /// Returns whether there was a selection.
    bool clear();
    QString caption() const;

Q_SIGNALS:
    void changed();

private:
    void showBuilt();

    Session& session_;
    LatestQuery previewQuery_;
    std::optional<std::uint64_t> previewedPoints_;
    /// Only the editing thread uses what this points to, so shapes and the edit keep the order of the
    /// gestures.
    std::shared_ptr<Selection> building_;
    /// A copy of that, as far as it has got.
    std::shared_ptr<const Selection> built_;
    std::optional<std::uint64_t> selectedPoints_;
};

}  // namespace stipple::ui
