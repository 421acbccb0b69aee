#pragma once

// What `stipple check`, `compare`, `merge` and `history` print.

#include <string>
#include <vector>

#include "core/review/checks.h"
#include "core/review/compare.h"
#include "core/review/merge.h"

namespace stipple {

std::string toJson(const std::vector<Finding>& findings);
std::string toJson(const Comparison& comparison);
std::string toJson(const MergeReport& report);
/// `done` of the edits are in effect.
std::string toJson(const std::vector<EditSummary>& edits, std::uint64_t done);

std::string toText(const std::vector<Finding>& findings);
std::string toText(const Comparison& comparison);
std::string toText(const MergeReport& report, const Schema& schema);
std::string toText(const std::vector<EditSummary>& edits, std::uint64_t done, const Schema& schema);

}  // namespace stipple
