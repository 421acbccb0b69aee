#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <unordered_map>

#include "core/index/forest.h"

namespace stipple {

/// Values by key, dropping the least recently used past a number of bytes. Holders keep theirs alive.
template <typename Value, typename Key = NodeId>
class LruCache {
public:
    using Pointer = std::shared_ptr<const Value>;

    explicit LruCache(std::size_t capacityBytes) : capacityBytes_(capacityBytes) {}

    /// Null when absent.
    Pointer find(Key key) {
        const auto found = places_.find(key);
        if (found == places_.end()) return nullptr;
        entries_.splice(entries_.begin(), entries_, found->second);
        return found->second->value;
    }

    void put(Key key, Pointer value, std::size_t bytes) {
        erase(key);
        entries_.push_front({key, std::move(value), bytes + overheadBytes});
        places_.emplace(key, entries_.begin());
        bytes_ += entries_.front().bytes;
        setCapacity(capacityBytes_);
    }

    void setCapacity(std::size_t bytes) {
        capacityBytes_ = bytes;
        while (bytes_ > capacityBytes_ && entries_.size() > 1) erase(entries_.back().key);
    }

    void erase(Key key) {
        const auto found = places_.find(key);
        if (found == places_.end()) return;
        bytes_ -= found->second->bytes;
        entries_.erase(found->second);
        places_.erase(found);
    }

    void clear() { *this = LruCache(capacityBytes_); }
    std::size_t bytes() const { return bytes_; }

    /// What an entry costs besides its value.
    static constexpr std::size_t overheadBytes = 512;

private:
    struct Entry {
        Key key;
        Pointer value;
        std::size_t bytes;
    };

    std::size_t capacityBytes_;
    std::size_t bytes_ = 0;
    std::list<Entry> entries_;
    std::unordered_map<Key, typename std::list<Entry>::iterator> places_;
};

}  // namespace stipple
