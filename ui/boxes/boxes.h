#pragma once

#include "core/boxes/object_boxes.h"
#include "core/view/box_handles.h"
#include "ui/session/session.h"

class QPainter;

namespace stipple::ui {

struct ShownBox : ObjectBox {
    Label object = 0;
    std::uint32_t scan = 0;
};

/// The project's boxes as the views show them, with the one that the hand is changing.
class Boxes : public QObject {
    Q_OBJECT

public:
    Boxes(Session& session, QObject& parent);

    bool empty() const { return tracks_.empty(); }
    /// Null if the object has no box.
    ObjectBoxes::Track trackOf(Label object) const;
    /// Each object's box in the window that is nearest in time to `scan`.
    std::vector<ShownBox> nearest(const ScanWindow& window, std::uint32_t scan) const;
    /// The same for the scans in play.
    std::vector<ShownBox> inPlay() const;
    /// That of the object which commands act on.
    std::optional<ShownBox> inHand() const;

    /// Starts a drag of the box in hand, and returns whether the pixel is on it.
    bool grip(const Projection& projection, const Pixel& pixel);
    void drag(const Pixel& to);
    void release();
    /// Returns whether there was a drag to abandon.
    bool abandon();
    /// Makes it a key frame. It shows at once.
    void set(const QString& title, const ShownBox& box);

    void paint(QPainter& painter, const Projection& projection, const std::vector<ShownBox>& boxes,
               bool handles) const;

Q_SIGNALS:
    void changed();

private:
    struct Drag {
        ShownBox start;
        BoxGrip grip;
        Projection projection;
        bool moved = false;
    };

    void reload();
    std::optional<ShownBox> nearestOf(Label object, const BoxesByScan& track, const ScanWindow& window,
                                      std::uint32_t scan) const;

    Session& session_;
    LatestQuery query_;
    std::map<Label, ObjectBoxes::Track> tracks_;
    std::optional<Drag> drag_;
    /// Stands in for the stored box until a reload that began after the last change was saved.
    std::optional<ShownBox> held_;
    int unsaved_ = 0;
    std::uint64_t reloads_ = 0;
};

}  // namespace stipple::ui
