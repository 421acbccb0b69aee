#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace stipple {

/// `units`, and `team` with its steps.
void addTeamCommands(CLI::App& app);

}  // namespace stipple
