#pragma once

#include "askwell/learn/guidance.hpp"
#include "studio/request.hpp"
#include "studio/serving.hpp"
#include "studio/store/database.hpp"

namespace askwell::studio {

/// A person asks about a passage, the model answers, and the person corrects it.
class Challenge {
 public:
  Challenge(Database& database, Serving& serving);

  Record task(const Request& request);
  Record predict(const Request& request);
  Record correct(const Request& request);
  Record stats(const Request& request);

  [[nodiscard]] Guidance& guidance() { return guidance_; }

 private:
  Database& database_;
  Serving& serving_;
  Guidance guidance_;
};

}  // namespace askwell::studio
