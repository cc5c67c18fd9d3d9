#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "askwell/support/names.hpp"

namespace askwell::studio {

enum class Role { asker, expert, any };
inline constexpr Names<Role, 3> kRoleNames{"role", {"asker", "expert", "any"}};

/// The people who wait for a partner, longest first. One thread uses it at a time.
class Lobby {
 public:
  using Clock = std::chrono::steady_clock;
  struct Place {
    std::string person;
    Role role;
    Clock::time_point seen = Clock::now();
  };

  /// What the person waits as, if they do. It counts as a sign of life.
  std::optional<Role> visit(std::string_view person) {
    // A browser may wake a hidden tab only once a minute.
    constexpr std::chrono::seconds kPatience{90};
    const Clock::time_point now = Clock::now();
    std::erase_if(places_, [&](const Place& place) { return now - place.seen > kPatience; });
    const auto own = std::ranges::find(places_, person, &Place::person);
    if (own == places_.end()) return std::nullopt;
    own->seen = now;
    return own->role;
  }

  [[nodiscard]] std::optional<Place> partner_for(Role role) const {
    const auto found = std::ranges::find_if(
        places_, [&](const Place& place) { return place.role != role || role == Role::any; });
    return found != places_.end() ? std::optional(*found) : std::nullopt;
  }

  void enter(std::string person, Role role) { places_.push_back({std::move(person), role}); }
  void leave(std::string_view person) {
    std::erase_if(places_, [&](const Place& place) { return place.person == person; });
  }

 private:
  std::vector<Place> places_;
};

}  // namespace askwell::studio
