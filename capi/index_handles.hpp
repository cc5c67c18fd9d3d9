#pragma once

#include <deque>

#include "askwell/search/index.hpp"
#include "boundary.hpp"

struct askwell_index {
  askwell::Index index;
};

namespace askwell::capi {

/// A citation as C sees it. It points into itself, so it must not move.
class CitationView {
 public:
  explicit CitationView(Citation cited);
  CitationView(const CitationView&) = delete;
  CitationView& operator=(const CitationView&) = delete;

  [[nodiscard]] const askwell_citation* view() const { return &view_; }

 private:
  Citation owned_;
  std::vector<askwell_text_pair> metadata_;
  askwell_citation view_;
};

class HitViews {
 public:
  explicit HitViews(std::vector<Hit> found);

  std::vector<askwell_hit> hits;

 private:
  std::vector<Hit> owned_;
  std::deque<CitationView> citations_;
};

}  // namespace askwell::capi

struct askwell_hits {
  askwell::capi::HitViews views;
};
