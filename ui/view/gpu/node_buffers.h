#pragma once

#include <unordered_map>

#include "core/raster/plan.h"

namespace stipple::ui {

/// Slots from the first to the last whose label or own state differs. Empty when none does.
SlotRange dirtyRange(const DrawItem& before, const DrawItem& after);

/// The nodes that are on the GPU. Every member but the constructor needs the OpenGL context to be current.
class NodeBuffers {
public:
    explicit NodeBuffers(std::size_t capacityBytes) : capacity_(capacityBytes) {}

    /// Uploads what the items need, most visible first, making room by dropping the nodes that were drawn
    /// longest ago. It does only so much at once; returns false when another call would bring more.
    bool update(const std::vector<DrawItem>& items);
    /// Binds the attributes of shaders/points.vert. Returns false for a node that is not on the GPU.
    bool bind(NodeId node) const;
    void clear();

private:
    struct Extra {
        unsigned buffer = 0;
        std::weak_ptr<const void> source;
    };

    struct Entry {
        unsigned vertexArray = 0;
        unsigned geometry = 0;
        unsigned attributes = 0;
        /// The colours, the normals and the spacings. Each comes and goes by itself.
        std::array<Extra, 3> extras;
        std::size_t bytes = 0;
        std::uint64_t lastFrame = 0;
        /// Only the labels and states, as they were uploaded.
        DrawItem uploaded;
    };

    static Entry create(const DrawItem& item);
    static void uploadAttributes(Entry& entry, const DrawItem& item, SlotRange range);
    static void uploadExtras(Entry& entry, const DrawItem& item);
    void destroy(NodeId node);
    bool makeRoom(std::size_t bytes);

    std::size_t capacity_;
    std::size_t used_ = 0;
    std::uint64_t frame_ = 0;
    std::unordered_map<NodeId, Entry> entries_;
};

}  // namespace stipple::ui
