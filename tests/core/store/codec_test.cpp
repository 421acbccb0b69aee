#include "core/store/codec.h"

#include <gtest/gtest.h>

#include "tests/support/clouds.h"

namespace stipple::test {
namespace {

/// For 200 seeded lists, from the empty one up, with values of every width.
void expectProperty(const std::function<bool(const std::vector<std::uint32_t>&)>& property) {
    Random random(1);
    for (std::size_t size = 0; size < 200; ++size) {
        std::vector<std::uint32_t> values(size);
        for (std::uint32_t& value : values) value = random.below(std::size_t{1} << random.below(33));
        EXPECT_TRUE(property(values)) << testing::PrintToString(values);
    }
}

TEST(Codec, LabelsChangesAndIndicesComeBackAsTheyWent) {
    expectProperty([](const std::vector<std::uint32_t>& values) {
        std::vector<Label> labels;
        for (const std::uint32_t value : values) labels.insert(labels.end(), value % 40, value);
        const auto size = static_cast<std::uint32_t>(labels.size());
        const NodeLabels back =
            unpackLabels(packLabels({{{3, {0, size / 2}}, {4000, {size / 2, size}}}, labels}));
        return back.labels == labels && back.runs.at(1).scan == 4000 &&
               back.runs[1].range.begin == size / 2 && unpackChange(packChange(labels)) == labels &&
               unpackIndices(packIndices(values)) == values;
    });
}

TEST(Codec, AFlippedBitOrALostEndNeverGivesOtherLabels) {
    Random random(2);
    expectProperty([&](const std::vector<std::uint32_t>& labels) {
        const std::uint32_t place = random.below(1 << 20);
        Blob blob = packChange(labels);
        const bool truncationCaught =
            errorOf([&] { unpackChange(BlobView(blob).first(place % blob.size())); }) != "no error";
        blob[place / 8 % blob.size()] ^= std::byte{1} << place % 8;
        std::vector<Label> back = labels;
        errorOf([&] { back = unpackChange(blob); });
        return truncationCaught && back == labels;
    });
}

}  // namespace
}  // namespace stipple::test
