#pragma once

namespace stipple::ui {

enum class Backend { Cpu, Gpu };

}  // namespace stipple::ui
