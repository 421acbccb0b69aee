#include "core/base/user.h"

#include "core/platform/system.h"

namespace stipple {

std::string userName() {
    static const std::string login = loginName();
    const std::string chosen = environmentValue("STIPPLE_AUTHOR").value_or("");
    return chosen.empty() ? login : chosen;
}

}  // namespace stipple
