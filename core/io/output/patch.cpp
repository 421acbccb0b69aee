#include "core/io/output/patch.h"

#include <algorithm>

namespace stipple {

Patch::Patch(const Cloud& cloud, LabelSupply supply, Label unlabelled)
    : cloud_(cloud),
      supply_(std::move(supply)),
      unlabelled_(unlabelled),
      layout_(cloud.layout()),
      fields_(cloud.labelFields()) {
    ClassId largestClass = 0;
    InstanceId largestInstance = 0;
    std::vector<Label> old, now;
    std::uint32_t first = 0;
    cloud.visit(cloud.records(), [&](const Block& block) {
        readLabels(block, first, old, now);
        first += static_cast<std::uint32_t>(block.size());
        for (std::size_t row = 0; row < old.size(); ++row) {
            packed_ = packed_ || instanceOf(old[row]) != 0;
            anyInstance_ = anyInstance_ || instanceOf(now[row]) != 0;
            allLikeKitti360_ =
                allLikeKitti360_ && isKitti360Instance(classOf(now[row]), instanceOf(now[row]));
            if (old[row] == now[row]) continue;
            changed_ = true;
            largestClass = std::max(largestClass, classOf(now[row]));
            largestInstance = std::max(largestInstance, instanceOf(now[row]));
        }
    });
    packed_ = packed_ && !fields_.instance;
    if (!changed_) return;

    if (!fields_.classId) addField(fields_.classId, fields_.addedClassName);
    if (!fields_.fullClass && largestClass > fields_.classId->capacity())
        addField(fields_.fullClass, std::string(fullClassName));
    if (!fields_.instance && !packed_ && largestInstance > 0)
        addField(fields_.instance, fields_.addedInstanceName);
    if (largestInstance == 0) return;
    const Field& holder = packed_ ? *fields_.classId : *fields_.instance;
    const double capacity = fields_.instanceIncludesClass ? kitti360InstanceStep - 1
                            : packed_ ? std::floor((holder.capacity() + 1) / classIdCount) - 1
                                      : holder.capacity();
    if (largestInstance > capacity) {
        failIn(cloud.path(), "its field \"{}\" holds instances up to {}, not {}; export to another format",
               holder.name, capacity, largestInstance);
    }
}

void Patch::addField(std::optional<Field>& role, const std::string& name) {
    changed_ = true;
    // The usual name is taken where the user chose to ignore that field. The other is then an earlier
    // export's.
    const std::string free = layout_.find({name}) ? "new_" + name : name;
    const Field* earlier = layout_.find({free});
    role = earlier ? *earlier : added_.emplace_back(layout_.add(free, cloud_.addedType()));
}

void Patch::addLike(std::optional<Field> LabelFields::* role) {
    if (fields_.*role || (role == &LabelFields::instance && packed_)) return;
    if (!fields_.classId) addField(fields_.classId, fields_.addedClassName);
    if (role == &LabelFields::fullClass) addField(fields_.fullClass, std::string(fullClassName));
    if (role == &LabelFields::instance) addField(fields_.instance, fields_.addedInstanceName);
}

bool Patch::looksLikeKitti360() const {
    return fields_.mayCountByClass() && !fields_.instanceIncludesClass && allLikeKitti360_ && anyInstance_;
}

void Patch::readLabels(const Block& block, std::uint32_t first, std::vector<Label>& old,
                       std::vector<Label>& now) const {
    old.resize(block.size());
    now.resize(block.size());
    cloud_.labelFields().read(cloud_.path(), block, unlabelled_, old);
    supply_(first, now);
}

void Patch::write(OutputFile& out) const {
    if (!changed_) return cloud_.copyUncompressed(out);
    const double capacity = fields_.classId->capacity();
    const ClassId standIn = classOf(unlabelled_) <= capacity ? classOf(unlabelled_) : 0;
    std::vector<Label> old, now;
    std::array<std::vector<double>, 3> columns;
    std::uint32_t first = 0;
    const auto writeBlock = [&](const Block& block, std::string& bytes) {
        readLabels(block, first, old, now);
        first += static_cast<std::uint32_t>(block.size());
        std::vector<Block::Change> changes;
        const auto change = [&](std::optional<Field> LabelFields::* role, auto valueOf) {
            const std::optional<Field>& field = fields_.*role;
            if (!field) return;
            const bool added = !(cloud_.labelFields().*role);
            std::vector<double>& values = columns[changes.size()];
            values.resize(now.size());
            for (std::size_t row = 0; row < now.size(); ++row) {
                values[row] =
                    added || valueOf(old[row]) != valueOf(now[row]) ? valueOf(now[row]) : std::nan("");
            }
            changes.push_back({&*field, values});
        };
        change(&LabelFields::classId, [&](Label label) -> double {
            return packed_ ? label : classOf(label) <= capacity ? classOf(label) : standIn;
        });
        change(&LabelFields::fullClass, [](Label label) -> double { return classOf(label); });
        change(&LabelFields::instance, [&](Label label) -> double {
            return instanceOf(label) +
                   (fields_.instanceIncludesClass ? classOf(label) * kitti360InstanceStep : 0);
        });
        block.write(layout_.width, changes, bytes);
    };
    cloud_.rewrite(added_, writeBlock, out);
}

}  // namespace stipple
