#pragma once

// A cloud's fields as plain numbers, under the names that a CSV export gives them.

#include "core/io/table/cloud.h"

namespace stipple {

/// Whether one of Cloud::otherFields() is a single number whose name no field of Record has. A column of text
/// is judged by its first rows.
bool isPlainNumber(const Cloud& cloud, const Field& field);
/// Without the characters that some format's header cannot hold.
std::string exportedName(const Field& field);

/// Intensity, colour and every other plain number.
std::vector<std::string> numericFieldsOf(const Cloud& cloud);
/// Delivers NaN for each record if the cloud has no such field.
void readNumericField(const Cloud& cloud, const std::string& name, const FieldSink& sink);
/// Needs Cloud::seekable().
double numericFieldAt(const Cloud& cloud, const std::string& name, std::uint32_t index);

Precision precisionOf(const Cloud& cloud);

}  // namespace stipple
