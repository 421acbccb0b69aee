#pragma once

// The values that several operations of the edit language take. Each throws Error for one that is malformed.

#include "core/base/progress.h"
#include "core/edit/label_rule.h"
#include "core/io/text/fields.h"
#include "core/model/play.h"
#include "core/select/shape.h"

namespace stipple {

struct Acceptance;
class MeshTracer;

ClassId readClass(const Argument& field);
/// `class` and an optional `instance`.
LabelMatch readMatch(Fields& fields);
/// An object that holds only those.
LabelMatch readMatch(const Argument& field);
Mode readMode(const Argument& field);
/// `mode`, `class`, `instance` and `from`.
LabelRule readRule(Fields& fields);
/// `mode`, `confidence`, `class` and `objects`, all optional.
Acceptance readAcceptance(Fields& fields);
/// `mesh` and `transform`. Both of these may read a mesh file.
std::shared_ptr<const MeshTracer> readPlacedMesh(Fields& fields, const Progress& progress);
Shape readShape(const Argument& field, const Progress& progress);
/// [first, last] within a sequence of `scans` scans.
ScanWindow readScans(const Argument& field, std::size_t scans);

}  // namespace stipple
