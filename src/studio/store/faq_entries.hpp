#pragma once

#include <map>
#include <memory>
#include <string>

#include "askwell/faq/data.hpp"
#include "studio/store/connection.hpp"

namespace askwell::studio {

/// The entries of the given FAQ, with what review has made of them.
class FaqEntries {
 public:
  /// Null if no FAQ was given.
  explicit FaqEntries(std::shared_ptr<const FaqData> given = nullptr);

  /// Finds each entry that review touched in this FAQ, where its label may differ. If it is gone,
  /// its questions wait again. An answer that the FAQ has changed since it was edited stands.
  void adopt(Connection& sql) const;

  /// Each label that a question can be assigned to, with its answer.
  [[nodiscard]] std::map<std::string, std::string> answers(Connection& sql) const;
  /// Call it before a question is assigned to the entry, or its answer is edited.
  void touch(Connection& sql, const std::string& label) const;
  /// What `changed` must apply to the given FAQ.
  [[nodiscard]] FaqData changes(Connection& sql) const;

 private:
  std::shared_ptr<const FaqData> given_;
  std::map<std::string_view, const FaqEntry*> by_label_;
};

}  // namespace askwell::studio
