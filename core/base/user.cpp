#include "core/base/user.h"

#include <pwd.h>
#include <unistd.h>

#include <cstdlib>

namespace stipple {

std::string userName() {
    if (const char* chosen = std::getenv("STIPPLE_AUTHOR"); chosen != nullptr && *chosen != 0) return chosen;
    static const std::string login = [] {
        const passwd* account = ::getpwuid(::getuid());
        return account != nullptr ? account->pw_name : "user " + std::to_string(::getuid());
    }();
    return login;
}

}  // namespace stipple
