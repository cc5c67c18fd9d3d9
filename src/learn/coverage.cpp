#include "learn/coverage.hpp"

namespace askwell::learn {

Coverage::Coverage(faq::Matrix shares, faq::RowVector weights, faq::RowVector covered)
    : shares_(std::move(shares)), weights_(std::move(weights)), covered_(std::move(covered)) {
  for (faq::Index item = 0; item < weights_.size(); ++item) bounds_.emplace(gain(item), -item);
}

std::optional<faq::Index> Coverage::take_best() {
  while (!bounds_.empty()) {
    const faq::Index item = -bounds_.top().second;
    bounds_.pop();
    const std::pair current(gain(item), -item);
    if (bounds_.empty() || current >= bounds_.top()) return item;
    bounds_.push(current);
  }
  return std::nullopt;
}

void Coverage::cover_with(faq::Index item) { covered_ = covered_.cwiseMax(shares_.row(item)); }

float Coverage::gain(faq::Index item) const {
  return (shares_.row(item) - covered_).cwiseMax(0).dot(weights_);
}

}  // namespace askwell::learn
