#pragma once

// What a lead's project has collected. It is part of the history, so an undo takes a hand-in back whole.
//
// The labels of the collected units are a function of their newest hand-ins alone, which is why neither their
// order nor a repeat matters. To collect is to work that function out again and merge the difference. The
// ledger has all that it needs of the other units, so their points are read only where their objects get
// another name.

#include "core/project/entries.h"
#include "core/project/instance_numbers.h"
#include "core/review/doubtful_joins.h"
#include "core/review/object_overlaps.h"
#include "core/team/unit_board.h"
#include "core/team/unit_file.h"

namespace stipple {

/// An object as one unit has it.
struct UnitObject {
    /// It is the object that the job started with under this label.
    bool inherited = false;
    /// Otherwise those that it has lie in the margin.
    bool ownsPoints = false, ownsBoxes = false;
    /// Its label in the lead's project. It stays 0 while the project has nothing of the object, since the
    /// lead may meanwhile give any free number to another.
    Label name = 0;
};

struct CollectedUnit {
    HandInId handIn;
    std::string person;
    /// From the ids of the classes that they added to the project's. All labels below have the project's.
    std::map<ClassId, ClassId> classes;
    std::map<Label, UnitObject> objects;
    /// The records of its objects at the start and now, as entries, with the boxes that it owns.
    TeamJson recordsBefore = TeamJson::object(), recordsAfter = TeamJson::object();
    /// The labels of `recordsBefore`.
    std::set<Label> recorded;
    /// With each collected neighbour of a higher number, whose objects are the second.
    std::map<std::uint32_t, std::vector<ObjectOverlap>> borders;

    /// The project's label for one of the hand-in.
    Label nameOf(Label theirs) const;
};

/// By unit.
using Ledger = std::map<std::uint32_t, CollectedUnit>;

Ledger ledgerOf(const Project& project, const UnitBoard& board);
Entry entryOf(const CollectedUnit& unit, const UnitBoard& board);

/// Joins the units' objects and names them. Names that they have stay where they can. Two objects of one unit
/// never become one, as whoever labelled it saw two; that, and too few shared points, makes a join doubtful.
std::set<DoubtfulJoin> nameObjects(Ledger& ledger, const std::vector<Label>& startObjects,
                                   InstanceNumbers& numbers);

/// What the units' attributes and boxes add up to, for the objects with those labels. Where two units have
/// changed one attribute, the lower number wins. `untouched` counts as it was at the start.
std::map<Label, ObjectRecord> recordsOf(const Ledger& ledger, const std::set<Label>& labels,
                                        std::uint32_t untouched, const UnitBoard& board,
                                        const ProjectInfo& info, const Schema& schema);

}  // namespace stipple
