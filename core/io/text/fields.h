#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/camera.h"

namespace stipple {

/// A value in a line of the edit language, or in a JSON file. Each reading throws an Error that names the
/// field and what it must be.
class Argument {
public:
    Argument(const nlohmann::json& value, std::string name) : value_(&value), name_(std::move(name)) {}

    const nlohmann::json& json() const { return *value_; }
    bool isText() const;
    bool boolean() const;
    std::string text() const;
    double number() const;
    /// A whole number from 0 to `most`.
    std::uint64_t whole(std::uint64_t most) const;
    /// The place of its text among `names`.
    std::size_t choice(std::initializer_list<std::string_view> names) const;
    /// A list of `fewest` to `most` values.
    std::vector<Argument> list(std::size_t fewest, std::size_t most) const;
    Vec3 vec3() const;
    /// A list of up to `most` of them.
    std::vector<Vec3> vec3s(std::size_t most) const;
    Pixel pixel() const;
    /// 3 x 4 or 4 x 4, and `orSquare` 3 x 3, as rows or as one list.
    Pose matrix(bool orSquare = false) const;

    [[noreturn]] void reject(const std::string& wanted) const;

private:
    friend class Fields;

    const nlohmann::json* value_;
    std::string name_;
};

/// A JSON object whose fields are ticked off as they are read. A null field counts as absent.
class Fields {
public:
    explicit Fields(const Argument& object);

    Argument operator[](const std::string& name);
    std::optional<Argument> optional(const std::string& name);
    /// Even if it is null.
    bool mentions(const std::string& name) const;
    /// Throws Error for a field that nothing read: a misspelt one must not turn into a different edit.
    void finish() const;

private:
    std::string fullName(const std::string& name) const;

    Argument object_;
    std::set<std::string> read_;
};

}  // namespace stipple
