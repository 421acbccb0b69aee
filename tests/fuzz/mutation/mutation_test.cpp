// Keeps the fuzzers' seeds sound, and runs a short, seeded round of each without libFuzzer.
#include <gtest/gtest.h>

#include "tests/fuzz/targets.h"
#include "tests/support/clouds.h"

namespace stipple::test {
namespace {

std::string mutated(std::string text, Random& random) {
    const std::size_t place = random.below(text.size());
    switch (random.below(4)) {
        case 0: return text.substr(0, place);
        case 1: return text.erase(place, 1 + random.below(8));
        case 2: return text.insert(place, random.chance(0.5) ? "99999999999" : "e308 -");
        default: return text.replace(place, 1, 1, static_cast<char>(random.below(256)));
    }
}

std::vector<std::string> targetNames() {
    std::vector<std::string> names;
    for (const auto& [name, make] : fuzzTargets()) names.push_back(name);
    return names;
}

class Parser : public testing::TestWithParam<std::string> {};

TEST_P(Parser, TakesItsSeedsAndRefusesWhatIsSpoiltWithAMessage) {
    const TempFolder folder;
    Random random(3);
    int refused = 0;
    for (const FuzzCase& fuzzCase : fuzzTargets().at(GetParam())(folder.path())) {
        EXPECT_EQ(errorOf([&] { fuzzCase.feed(fuzzCase.seed); }), "no error") << fuzzCase.seed.substr(0, 300);
        for (int round = 0; round < 20; ++round) {
            // Anything but an Error escapes, and fails the test.
            const std::string input = mutated(fuzzCase.seed, random);
            const std::string message = errorOf([&] { fuzzCase.feed(input); });
            if (message == "no error") continue;
            ++refused;
            EXPECT_GT(message.size(), 10) << input;
            EXPECT_EQ(message.find("json.exception"), std::string::npos) << message;
        }
        EXPECT_EQ(errorOf([&] { fuzzCase.feed(fuzzCase.seed); }), "no error") << "after spoilt input";
    }
    EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(Each, Parser, testing::ValuesIn(targetNames()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace stipple::test
