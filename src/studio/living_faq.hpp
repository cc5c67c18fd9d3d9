#pragma once

#include <filesystem>
#include <optional>

#include "askwell/learn/model_pool.hpp"
#include "studio/store/database.hpp"
#include "studio/store/faq_entries.hpp"
#include "studio/store/imports.hpp"
#include "support/background_job.hpp"

namespace askwell::studio {

/// Keeps the pool's FAQ equal to the given one plus the decisions of review. The given file is
/// never written, so a new one can take its place and keep those decisions.
class LivingFaq {
 public:
  /// `given` may be empty. The result is saved as `built`.
  LivingFaq(Database& database, ModelPool& pool, const std::filesystem::path& given,
            std::filesystem::path built, FaqResources resources, Notice notice);

  [[nodiscard]] const FaqEntries& entries() const { return entries_; }

  void rebuild_soon() { job_.request(); }
  [[nodiscard]] bool rebuilding() const { return job_.pending(); }
  [[nodiscard]] std::string error() const { return job_.error(); }

 private:
  [[nodiscard]] std::string stamp(const FaqData& changes) const;
  /// Returns false if the saved file was not made from these changes.
  bool serve_built(const FaqData& changes);
  void rebuild(const Cancellation& stop);
  void serve(const std::optional<FaqModel>& model);

  Database& database_;
  ModelPool& pool_;
  std::filesystem::path built_;
  FaqResources resources_;
  Notice notice_;
  std::optional<FaqModel> given_;
  std::uint64_t given_hash_ = 0;
  FaqEntries entries_;
  BackgroundJob job_;
};

}  // namespace askwell::studio
