#pragma once

#include <array>
#include <cstddef>

namespace stipple::ui {

/// Times frames on the GPU without waiting for them, so each answer comes a few frames late. Every member
/// needs the OpenGL context to be current.
class GpuClock {
public:
    GpuClock();
    GpuClock(const GpuClock&) = delete;
    GpuClock& operator=(const GpuClock&) = delete;
    ~GpuClock();

    void start();
    /// `work` is the frame's size, in points. Returns the milliseconds that the GPU is likely to spend on it,
    /// going by the latest frame that it has finished.
    double stop(double work);

private:
    struct Lap {
        unsigned query = 0;
        /// Zero for a lap whose answer is not awaited.
        double work = 0;
    };

    std::array<Lap, 4> laps_;
    /// The oldest lap, which the next frame takes.
    std::size_t next_ = 0;
    double msPerPoint_ = 0;
};

}  // namespace stipple::ui
