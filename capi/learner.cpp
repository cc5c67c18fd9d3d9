#include "askwell/learn/learner.hpp"

#include "askwell/formats/reading_files.hpp"
#include "assistant_handles.hpp"
#include "guidance_handle.hpp"

using namespace askwell;
using namespace askwell::capi;

struct askwell_learner {
  /// A host that has no answers yet need not make the file.
  [[nodiscard]] LearningData data() const {
    LearningData all = fixed;
    if (std::filesystem::exists(answers)) {
      const std::string text = read_text(answers, {.limits = limits});
      all.answers =
          with_place([&] { return answers; }, [&] { return parse_passage_set(text, limits); });
    }
    return all;
  }

  std::string answers;
  Limits limits;
  LearningData fixed;
  Learner learner;  ///< Last, so that its thread ends first.
};

namespace {

LearningOptions learning_options(const askwell_learner_options& given) {
  LearningOptions chosen{.model = path(given.model, "model"),
                         .loading = {to_enum(given.precision, kPrecisionNames)},
                         .reader = reader_options(read_options(given.reader_options)),
                         .device = to_enum(given.device, kDeviceNames)};
  set_if_given(chosen.batch, given.batch);
  if (given.replay != 0) chosen.replay = std::max(given.replay, 0.0);
  set_if_given(chosen.recipe.epochs, given.epochs);
  set_if_given(chosen.recipe.learning_rate, given.learning_rate);
  chosen.recipe.seed = given.seed;
  chosen.recipe.precision = chosen.loading.precision;
  if (given.pool == nullptr) return chosen;
  chosen.on_change = [pool = given.pool->pool](const std::shared_ptr<const Model>& model,
                                               size_t) mutable {
    pool.update([&](Knowledge& knowledge) { knowledge.reader = model; });
  };
  return chosen;
}

askwell_model_version to_c_version(const ModelVersion& version) {
  return {0,
          version.number,
          version.parent.value_or(ASKWELL_NO_VERSION),
          version.answers,
          version.time,
          version.dev_before,
          version.dev_after,
          version.accepted ? 1 : 0,
          0};
}

}  // namespace

askwell_status askwell_learner_create(const char* folder, size_t folder_length,
                                      const askwell_learner_options* options,
                                      askwell_learner** learner, askwell_error** error) {
  return create(learner, error, [&] {
    const askwell_learner_options given = read_options(options);
    if (given.answers.length == 0) fail(ErrorCode::invalid_argument, "`answers` must name a file");
    const LearningOptions chosen = learning_options(given);
    const Limits& limits = chosen.reader.limits;
    askwell_learner made{std::filesystem::absolute(path(given.answers, "answers")),
                         limits,
                         {{},
                          read_sets(given.older, given.older_count, "older", {.limits = limits}),
                          read_sets(given.dev, given.dev_count, "dev", {.limits = limits}),
                          read_sets(given.test, given.test_count, "test", {.limits = limits})},
                         Learner(path({folder, folder_length}, "folder"), chosen)};
    if (chosen.on_change) chosen.on_change(made.learner.model(), made.learner.status().current);
    return made;
  });
}

askwell_status askwell_learner_learn(askwell_learner* learner, int32_t now,
                                     const askwell_cancellation* cancellation,
                                     askwell_model_version* version, askwell_error** error) {
  return guard(error, [&] {
    if (version != nullptr) check_struct_size(version->size);
    const LearningData data = require(learner, "learner").data();
    const std::optional<ModelVersion> made = learner->learner.learn(data, now != 0, cancellation);
    if (version == nullptr) return;
    write_sized(
        to_c_version(made.value_or(ModelVersion{.number = ASKWELL_NO_VERSION, .accepted = false})),
        *version);
  });
}

askwell_status askwell_learner_start(askwell_learner* learner, double seconds,
                                     askwell_error** error) {
  return guard(error, [&] {
    require(learner, "learner").learner.start({[learner] { return learner->data(); }}, seconds);
  });
}

askwell_status askwell_learner_learn_soon(askwell_learner* learner, askwell_error** error) {
  return guard(error, [&] { require(learner, "learner").learner.learn_soon(); });
}

askwell_status askwell_learner_stop(askwell_learner* learner, askwell_error** error) {
  return guard(error, [&] { require(learner, "learner").learner.stop(); });
}

askwell_status askwell_learner_roll_back(askwell_learner* learner, size_t version,
                                         askwell_error** error) {
  return guard(error, [&] {
    require(learner, "learner")
        .learner.roll_back(version != ASKWELL_NO_VERSION ? std::optional(version) : std::nullopt);
  });
}

askwell_status askwell_learner_model(const askwell_learner* learner, askwell_model** model,
                                     askwell_error** error) {
  return create(model, error,
                [&] { return askwell_model(require(learner, "learner").learner.model()); });
}

askwell_status askwell_learner_get_state(const askwell_learner* learner,
                                         askwell_learner_state* state, askwell_error** failure,
                                         askwell_error** error) {
  return guard(error, [&] {
    if (failure != nullptr) *failure = nullptr;
    check_struct_size(require(state, "state").size);
    const LearningStatus now = require(learner, "learner").learner.status();
    write_sized({0, now.current, now.versions.size(), now.tried, now.done, now.total,
                 now.training ? 1 : 0, 0},
                *state);
    if (failure != nullptr && !now.error.empty()) *failure = new askwell_error{now.error};
  });
}

askwell_status askwell_learner_get_version(const askwell_learner* learner, size_t number,
                                           askwell_model_version* version, askwell_error** error) {
  return guard(error, [&] {
    check_struct_size(require(version, "version").size);
    const LearningStatus now = require(learner, "learner").learner.status();
    if (number >= now.versions.size()) fail(ErrorCode::not_found, "there is no version {}", number);
    write_sized(to_c_version(now.versions[number]), *version);
  });
}

askwell_status askwell_learner_guide(askwell_learner* learner, askwell_guidance* guidance,
                                     const askwell_cancellation* cancellation,
                                     askwell_error** error) {
  return guard(error, [&] {
    Learner& own = require(learner, "learner").learner;
    require(guidance, "guidance")
        .set_dev_scores(own.score(own.dev_sets(learner->data()), cancellation).scores);
  });
}

int32_t askwell_learner_holds_out(const askwell_learner* learner, const char* passage,
                                  size_t length) {
  return learner != nullptr && passage != nullptr && learner->learner.holds_out({passage, length})
             ? 1
             : 0;
}

void askwell_learner_free(askwell_learner* learner) { delete learner; }
