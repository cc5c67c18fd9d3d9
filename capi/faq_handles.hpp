#pragma once

#include <memory>
#include <vector>

#include "askwell/faq/faq.hpp"
#include "askwell/formats/faq_files.hpp"
#include "boundary.hpp"

namespace askwell::capi {

/// A model, with its entries as C sees them. Sessions and answers share it to keep both alive.
class FaqView {
 public:
  explicit FaqView(FaqModel viewed);

  [[nodiscard]] const askwell_faq_entry* find(const FaqEntry* entry) const {
    return entry != nullptr ? &entries[entry - model.data().entries.data()] : nullptr;
  }

  FaqModel model;
  askwell_faq_info info;
  std::vector<askwell_faq_entry> entries;

 private:
  std::vector<std::vector<askwell_text>> questions_;
  std::vector<std::vector<askwell_text_pair>> pairs_;
};

FaqResources faq_resources(const askwell_faq_train_options& given,
                           const askwell_cancellation* cancellation);

}  // namespace askwell::capi

struct askwell_faq_data : askwell::FaqImport {};

struct askwell_faq_model {
  explicit askwell_faq_model(askwell::FaqModel model)
      : view(std::make_shared<askwell::capi::FaqView>(std::move(model))) {}

  std::shared_ptr<const askwell::capi::FaqView> view;
};

struct askwell_faq_answers {
  askwell_faq_answers(const std::vector<askwell::FaqAnswer>& found,
                      std::shared_ptr<const askwell::capi::FaqView> model);

  std::shared_ptr<const askwell::capi::FaqView> view;
  std::vector<askwell_faq_answer> answers;
  std::vector<std::vector<askwell_faq_candidate>> candidates;
};
