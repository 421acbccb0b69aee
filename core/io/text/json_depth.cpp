#include "core/io/text/json_depth.h"

#include <nlohmann/json.hpp>

#include "core/base/error.h"

namespace stipple {
namespace {

/// Those that take memory of their own. A million rays need two million.
constexpr std::size_t mostLargeValues = 2'100'000;

/// Leaves malformed text for the real parse to report.
class DepthWatcher final : public nlohmann::json::json_sax_t {
public:
    bool start_object(std::size_t) override { return enter(); }
    bool start_array(std::size_t) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool null() override { return count(); }
    bool boolean(bool) override { return count(); }
    bool number_integer(number_integer_t) override { return count(); }
    bool number_unsigned(number_unsigned_t) override { return count(); }
    bool number_float(number_float_t, const string_t&) override { return count(); }
    bool string(string_t&) override { return countLarge(); }
    bool binary(binary_t&) override { return true; }
    bool key(string_t&) override { return countLarge(); }
    bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception&) override {
        return false;
    }

private:
    bool enter() {
        if (++depth_ > deepestJson) fail("the JSON is nested more than {} deep", deepestJson);
        return countLarge();
    }
    bool countLarge() {
        if (++large_ > mostLargeValues)
            fail("the JSON has more than {} lists, objects and texts", mostLargeValues);
        return count();
    }
    bool count() {
        if (++values_ > mostJsonValues) fail("the JSON has more than {} values", mostJsonValues);
        return true;
    }
    bool leave() {
        --depth_;
        return true;
    }

    int depth_ = 0;
    std::size_t values_ = 0;
    std::size_t large_ = 0;
};

}  // namespace

void checkJsonDepth(std::string_view text) {
    DepthWatcher watcher;
    const bool ignoreComments = true;
    nlohmann::json::sax_parse(text, &watcher, nlohmann::json::input_format_t::json, true, ignoreComments);
}

std::string_view causeOf(const std::exception& error) {
    const std::string_view cause = error.what();
    return cause.starts_with("[json.") ? cause.substr(cause.find("] ") + 2) : cause;
}

}  // namespace stipple
