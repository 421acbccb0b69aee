// The little of PCL that core uses: the k-d tree, from its headers, and LZF, from the library that PCL took
// it from. That spares the cross-build Boost's and FLANN's libraries and the rest of PCL.
#include <pcl/io/lzf.h>
#include <pcl/kdtree/kdtree_flann.h>
#include <pcl/point_types.h>

#include <pcl/kdtree/impl/kdtree_flann.hpp>

extern "C" {
#include <lzf.h>
}

template class pcl::KdTreeFLANN<pcl::PointXYZ>;

void pcl::console::print(VERBOSITY_LEVEL, const char*, ...) {}

unsigned pcl::lzfCompress(const void* plain, unsigned plainBytes, void* packed, unsigned room) {
    return lzf_compress(plain, plainBytes, packed, room);
}

unsigned pcl::lzfDecompress(const void* packed, unsigned packedBytes, void* plain, unsigned room) {
    return lzf_decompress(packed, packedBytes, plain, room);
}
