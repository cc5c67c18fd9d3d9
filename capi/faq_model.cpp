#include "askwell/faq/changes.hpp"
#include "askwell/train/faq_tuning.hpp"
#include "faq_handles.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_faq_comparison {
  std::vector<askwell_faq_comparison_row> rows;
};

namespace {

std::vector<std::string> strings(const askwell_text* texts, size_t count, std::string_view name) {
  const std::vector<std::string_view> borrowed = views(texts, count, name);
  return {borrowed.begin(), borrowed.end()};
}

FaqRecipe recipe(const askwell_faq_train_options& given) {
  FaqRecipe chosen{to_enum(given.vectoriser, kVectoriserNames),
                   to_enum(given.classifier, kClassifierNames),
                   {},
                   given.search != 0,
                   given.seed,
                   zero_if_negative(given.threshold)};
  Hyperparameters& values = chosen.hyperparameters;
  set_if_given(values.hidden_units, given.hidden_units);
  set_if_given(values.epochs, given.epochs);
  set_if_given(values.neighbours, given.neighbours);
  set_if_given(values.dimensions, given.dimensions);
  set_if_given(values.cost, given.cost);
  set_if_given(values.shrinkage, static_cast<float>(given.shrinkage));
  values.dropout = zero_if_negative(given.dropout).value_or(values.dropout);
  return chosen;
}

template <class Enum, size_t Count>
std::vector<Enum> from_mask(uint32_t mask, const Names<Enum, Count>& names) {
  std::vector<Enum> values;
  for (int32_t bit = 0; mask != 0; ++bit, mask >>= 1) {
    if ((mask & 1) != 0) values.push_back(to_enum(bit, names));
  }
  return values;
}

const FaqModel& unwrap(const askwell_faq_model* model) {
  return require(model, "model").view->model;
}

}  // namespace

FaqResources capi::faq_resources(const askwell_faq_train_options& given,
                                 const askwell_cancellation* cancellation) {
  FaqResources chosen;
  chosen.encoder = encoder_source(given.encoder);
  chosen.session = session_options(given);
  chosen.progress = progress(given);
  chosen.cancellation = cancellation;
  set_if_given(chosen.limits.max_question_bytes, given.max_question_bytes);
  set_if_given(chosen.limits.max_faq_entries, given.max_faq_entries);
  return chosen;
}

FaqView::FaqView(FaqModel viewed) : model(std::move(viewed)) {
  const FaqRecipe made_by = model.recipe();
  const Hyperparameters& values = made_by.hyperparameters;
  info = {model.data().entries.size(),
          model.summary().embedded,
          model.summary().held_out,
          model.summary().held_out_accuracy,
          static_cast<int32_t>(made_by.vectoriser),
          static_cast<int32_t>(made_by.classifier),
          model.threshold(),
          model.tuned() ? 1 : 0,
          questions_.emplace_back(to_c_texts(model.data().out_of_scope)).data(),
          model.data().out_of_scope.size(),
          model.summary().examples,
          values.hidden_units,
          values.epochs,
          values.neighbours,
          values.dimensions,
          values.dropout,
          values.cost,
          values.shrinkage};
  for (const FaqEntry& entry : model.data().entries) {
    const auto& questions = questions_.emplace_back(to_c_texts(entry.questions));
    entries.push_back({to_c(entry.label), to_c(entry.answer), questions.data(), questions.size(),
                       pairs_.emplace_back(to_c_pairs(entry.metadata)).data(),
                       entry.metadata.size(),
                       pairs_.emplace_back(to_c_pairs(entry.follow_ups)).data(),
                       entry.follow_ups.size(), entry.follow_up_only ? 1 : 0});
  }
}

askwell_status askwell_faq_data_create(askwell_faq_data** data, askwell_error** error) {
  return create(data, error, [] { return askwell_faq_data{}; });
}

askwell_status askwell_faq_data_read(const askwell_text* paths, size_t count,
                                     const askwell_faq_read_options* options,
                                     askwell_faq_data** data, askwell_error** error) {
  return create(data, error, [&] {
    const askwell_faq_read_options given = read_options(options);
    FaqReadOptions chosen;
    chosen.input.encoding = view(given.encoding, "encoding");
    chosen.question_column = view(given.question_column, "question_column");
    chosen.answer_column = view(given.answer_column, "answer_column");
    chosen.label_column = view(given.label_column, "label_column");
    set_if_given(chosen.input.limits.max_file_bytes, given.max_file_bytes);
    set_if_given(chosen.input.limits.max_nesting, given.max_nesting);
    std::vector<std::filesystem::path> files;
    for (const askwell_text& file : array(paths, count, "paths"))
      files.emplace_back(path(file, "paths"));
    return askwell_faq_data{read_faq(files, chosen)};
  });
}

askwell_status askwell_faq_data_add(askwell_faq_data* data, const char* label, size_t label_length,
                                    const char* answer, size_t answer_length,
                                    const askwell_text* questions, size_t count,
                                    askwell_error** error) {
  return guard(error, [&] {
    FaqData& target = require(data, "data").data;
    FaqEntry entry;
    entry.label = view({label, label_length}, "label");
    entry.answer = view({answer, answer_length}, "answer");
    entry.questions = strings(questions, count, "questions");
    if (entry.label == kOutOfScope) {
      target.out_of_scope.insert(target.out_of_scope.end(), entry.questions.begin(),
                                 entry.questions.end());
    } else {
      target.entries.push_back(std::move(entry));
    }
  });
}

askwell_status askwell_faq_data_set_details(askwell_faq_data* data,
                                            const askwell_text_pair* metadata,
                                            size_t metadata_count,
                                            const askwell_text_pair* follow_ups,
                                            size_t follow_up_count, int32_t follow_up_only,
                                            askwell_error** error) {
  return guard(error, [&] {
    std::vector<FaqEntry>& entries = require(data, "data").data.entries;
    if (entries.empty()) fail(ErrorCode::invalid_argument, "the data has no entry yet");
    FaqEntry entry = entries.back();
    entry.metadata = to_pairs(metadata, metadata_count, "metadata");
    entry.follow_ups.clear();
    for (const auto& [prompt, label] : to_pairs(follow_ups, follow_up_count, "follow_ups"))
      entry.follow_ups.push_back({prompt, label});
    entry.follow_up_only = follow_up_only != 0;
    entries.back() = std::move(entry);
  });
}

const char* askwell_faq_data_warning(const askwell_faq_data* data, size_t index) {
  return data != nullptr && index < data->warnings.size() ? data->warnings[index].c_str() : nullptr;
}

void askwell_faq_data_free(askwell_faq_data* data) { delete data; }

askwell_status askwell_faq_model_train(const askwell_faq_data* data,
                                       const askwell_faq_train_options* options,
                                       const askwell_cancellation* cancellation,
                                       askwell_faq_model** model, askwell_error** error) {
  return create(model, error, [&] {
    const askwell_faq_train_options given = read_options(options);
    const FaqData& entries = require(data, "data").data;
    if (given.tune == 0)
      return askwell_faq_model(
          train_faq(entries, recipe(given), faq_resources(given, cancellation)));
    return askwell_faq_model(train_tuned_faq(
        entries, recipe(given), faq_resources(given, cancellation),
        {given.tune_steps, given.tune_learning_rate, to_enum(given.device, kDeviceNames)}));
  });
}

askwell_status askwell_faq_model_update(const askwell_faq_model* model,
                                        const askwell_faq_data* changes, const askwell_text* remove,
                                        size_t remove_count,
                                        const askwell_faq_train_options* options,
                                        const askwell_cancellation* cancellation,
                                        askwell_faq_model** updated, askwell_error** error) {
  return create(updated, error, [&] {
    FaqData data = changed(unwrap(model).data(), changes != nullptr ? changes->data : FaqData(),
                           strings(remove, remove_count, "remove"));
    return askwell_faq_model(update_faq(unwrap(model), std::move(data),
                                        faq_resources(read_options(options), cancellation)));
  });
}

askwell_status askwell_faq_model_replace(const askwell_faq_model* model,
                                         const askwell_faq_data* data,
                                         const askwell_faq_train_options* options,
                                         const askwell_cancellation* cancellation,
                                         askwell_faq_model** updated, askwell_error** error) {
  return create(updated, error, [&] {
    return askwell_faq_model(update_faq(unwrap(model), require(data, "data").data,
                                        faq_resources(read_options(options), cancellation)));
  });
}

askwell_status askwell_faq_model_with_threshold(const askwell_faq_model* model, float threshold,
                                                askwell_faq_model** updated,
                                                askwell_error** error) {
  return create(updated, error, [&] {
    return askwell_faq_model(unwrap(model).with_threshold(zero_if_negative(threshold)));
  });
}

askwell_status askwell_faq_model_save(const askwell_faq_model* model, const char* path,
                                      size_t path_length, askwell_error** error) {
  return guard(error, [&] { unwrap(model).save(capi::path({path, path_length}, "path")); });
}

askwell_status askwell_faq_model_load(const char* path, size_t path_length,
                                      const askwell_model* encoder, askwell_faq_model** model,
                                      askwell_error** error) {
  return create(model, error, [&] {
    return askwell_faq_model(
        FaqModel::load(capi::path({path, path_length}, "path"), encoder_source(encoder)));
  });
}

const askwell_faq_info* askwell_faq_model_get_info(const askwell_faq_model* model) {
  return model != nullptr ? &model->view->info : nullptr;
}

const askwell_faq_entry* askwell_faq_model_entry(const askwell_faq_model* model, size_t index) {
  return model != nullptr ? item(model->view->entries, index) : nullptr;
}

void askwell_faq_model_free(askwell_faq_model* model) { delete model; }

askwell_status askwell_faq_compare(const askwell_faq_data* data, uint32_t vectorisers,
                                   uint32_t classifiers, const askwell_faq_train_options* options,
                                   const askwell_cancellation* cancellation,
                                   askwell_faq_comparison** comparison, askwell_error** error) {
  return create(comparison, error, [&] {
    const askwell_faq_train_options given = read_options(options);
    FaqGrid grid;
    grid.vectorisers = from_mask(vectorisers, kVectoriserNames);
    grid.classifiers = from_mask(classifiers, kClassifierNames);
    grid.search = given.search != 0;
    grid.seed = given.seed;
    askwell_faq_comparison table;
    for (const FaqComparison& row :
         compare_faq(require(data, "data").data, grid, faq_resources(given, cancellation))) {
      table.rows.push_back({static_cast<int32_t>(row.vectoriser),
                            static_cast<int32_t>(row.classifier), row.held_out, row.accuracy});
    }
    return table;
  });
}

const askwell_faq_comparison_row* askwell_faq_comparison_get(
    const askwell_faq_comparison* comparison, size_t index) {
  return comparison != nullptr ? item(comparison->rows, index) : nullptr;
}

void askwell_faq_comparison_free(askwell_faq_comparison* comparison) { delete comparison; }
