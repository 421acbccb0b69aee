#include "ui/view/gpu/gpu_clock.h"

#include <algorithm>

#include "ui/view/gpu/gl.h"

namespace stipple::ui {

GpuClock::GpuClock() {
    for (Lap& lap : laps_) glGenQueries(1, &lap.query);
}

GpuClock::~GpuClock() {
    for (const Lap& lap : laps_) glDeleteQueries(1, &lap.query);
}

void GpuClock::start() {
    for (std::size_t age = 0; age < laps_.size(); ++age) {
        Lap& lap = laps_[(next_ + age) % laps_.size()];
        GLint ready = 0;
        if (lap.work > 0) glGetQueryObjectiv(lap.query, GL_QUERY_RESULT_AVAILABLE, &ready);
        if (ready == 0) continue;
        GLuint64 nanoseconds = 0;
        glGetQueryObjectui64v(lap.query, GL_QUERY_RESULT, &nanoseconds);
        msPerPoint_ = static_cast<double>(nanoseconds) / 1e6 / lap.work;
        lap.work = 0;
    }
    glBeginQuery(GL_TIME_ELAPSED, laps_[next_].query);
}

double GpuClock::stop(double work) {
    glEndQuery(GL_TIME_ELAPSED);
    // Clearing and lighting the picture cost about as much as this many points.
    constexpr double leastWork = 5e5;
    work = laps_[next_].work = std::max(work, leastWork);
    next_ = (next_ + 1) % laps_.size();
    return work * msPerPoint_;
}

}  // namespace stipple::ui
