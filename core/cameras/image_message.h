#pragma once

#include "core/io/bags/bag_file.h"
#include "core/model/picture.h"

namespace stipple {

/// sensor_msgs/Image or CompressedImage.
struct ImageMessage {
    StoredMessage stored;
    bool compressed = false;
};

/// Both throw an Error that names the bag.
Picture readImage(const ImageMessage& image);
std::pair<int, int> readImageSize(const ImageMessage& image);

bool isDepthImage(const ImageMessage& image);

}  // namespace stipple
