#include "askwell/learn/learner.hpp"

#include <ctime>
#include <map>
#include <mutex>

#include "askwell/model/hub.hpp"
#include "askwell/support/hash.hpp"
#include "learn/run_plan.hpp"
#include "support/background_job.hpp"
#include "support/folders.hpp"
#include "support/locked_folder.hpp"
#include "train/dev_sets.hpp"

namespace askwell {

class Learner::State {
 public:
  State(const std::filesystem::path& folder, LearningOptions options)
      : options_(std::move(options)), folder_(std::filesystem::absolute(folder), "learner") {
    check_range("the batch", static_cast<double>(options_.batch), 1, 1e9);
    check_range("the replay", options_.replay, 0, 100);
    log_ = learn::VersionLog::read(log_file());
    const bool changed = note_given_model();
    model_ = load(log_, log_.current);
    if (changed) log_.write(log_file());
    tried_ = log_.tried.size();
  }

  ~State() { stop(); }

  std::optional<ModelVersion> learn(const LearningData& data, bool now,
                                    const Cancellation* cancellation) {
    const std::scoped_lock one_run(running_);
    const auto [log, parent] = locked([&] { return std::pair(log_, model_); });
    const std::vector<std::uint64_t> keys = learn::answer_keys(data.answers);
    const std::size_t untried = keys.size() - count_tried(keys);
    if (!now && untried < options_.batch) return std::nullopt;
    if (keys.empty()) fail(ErrorCode::invalid_argument, "there is no answer to learn from");
    learn::RunPlan plan = learn::plan_run(data, log, parent->tokenizer(), options_.replay);
    if (plan.sets.empty()) {
      if (now) fail(ErrorCode::invalid_argument, "there is no new answer to learn from");
      return std::nullopt;
    }

    const Training training(*this);
    train(plan, files(log, log.current), cancellation);
    report("judging", 0, 1);
    // A model that is not kept must not push another out of the cache.
    ModelOptions uncached = options_.loading;
    uncached.use_cache = false;
    const std::shared_ptr<const Model> candidate = Model::load(run_folder().string(), uncached);
    Reader reader(candidate, options_.reader);
    const TypeScores scores = score_by_type(reader, plan.dev, cancellation);
    const double before = score(log.current, parent, plan.dev, cancellation).all.f1();

    const std::scoped_lock one_change(changing_);
    learn::VersionLog next = locked([&] { return log_; });
    // A rollback during the run stands.
    const ModelVersion version{next.versions.size(),
                               log.current,
                               std::time(nullptr),
                               plan.new_answers.size(),
                               before,
                               scores.all.f1(),
                               scores.all.f1() >= before && next.current == log.current};
    next.versions.push_back({version});
    next.tried.insert(keys.begin(), keys.end());
    next.held_out = std::move(plan.held_out);
    if (version.accepted) {
      keep_run_as(version.number);
      next.current = version.number;
      next.versions.back().learnt = std::move(plan.new_answers);
      next.trained_on.merge(plan.passages);
      locked([&] { scores_[{version.number, train::hash_of(plan.dev, 0)}] = scores; });
    } else {
      remove_tree(run_folder());
    }
    commit(std::move(next), version.accepted ? candidate : model(), keys.size());
    return version;
  }

  void start(LearningSource source, double seconds) {
    // The answers may have been restored from a backup that is older than the versions.
    if (source.count && status().tried != 0) count_tried(learn::answer_keys(source.read().answers));
    const std::scoped_lock lock(mutex_);
    if (job_) fail(ErrorCode::invalid_argument, "the learner has already been started");
    job_ = std::make_unique<BackgroundJob>(
        seconds, [this, from = std::move(source)](bool now, const Cancellation& cancellation) {
          learn_from(from, now, cancellation);
        });
  }

  void learn_soon() {
    const std::scoped_lock lock(mutex_);
    if (!job_) fail(ErrorCode::invalid_argument, "the learner has not been started");
    job_->request();
  }

  void stop() {
    // The run needs the lock to end, so the job is destroyed outside it.
    locked([&] { return std::move(job_); }).reset();
  }

  void roll_back(std::optional<std::size_t> wanted) {
    const std::scoped_lock one_change(changing_);
    learn::VersionLog next = locked([&] { return log_; });
    if (!wanted) wanted = next.versions[next.current].parent;
    for (std::size_t number = next.current; !wanted && number-- > 0;) {
      if (next.versions[number].accepted) wanted = number;
    }
    if (!wanted) fail(ErrorCode::invalid_argument, "there is no earlier version");
    if (*wanted >= next.versions.size() || !next.versions[*wanted].accepted)
      fail(ErrorCode::not_found, "no version {} was kept", *wanted);
    next.current = *wanted;
    const std::shared_ptr<const Model> model = load(next, *wanted);
    commit(std::move(next), model, locked([&] { return tried_; }));
  }

  [[nodiscard]] std::shared_ptr<const Model> model() const {
    return locked([&] { return model_; });
  }

  [[nodiscard]] LearningStatus status() const {
    const std::scoped_lock lock(mutex_);
    LearningStatus status = progress_;
    status.current = log_.current;
    status.versions.assign(log_.versions.begin(), log_.versions.end());
    status.tried = tried_;
    if (job_) {
      status.training = status.training || job_->pending();
      status.error = job_->error();
    }
    return status;
  }

  [[nodiscard]] std::vector<ReadingSet> dev_sets(const LearningData& data) const {
    return learn::dev_of(data, locked([&] { return log_.held_out; }));
  }

  [[nodiscard]] bool holds_out(std::string_view passage) const {
    const std::uint64_t key = hash_bytes(passage);
    return locked([&] { return log_.held_out.contains(key); });
  }

  VersionScores score(std::span<const ReadingSet> sets, const Cancellation* cancellation) {
    const auto [version, model] = locked([&] { return std::pair(log_.current, model_); });
    return {version, score(version, model, sets, cancellation)};
  }

 private:
  /// Shows in the status for as long as it lives.
  struct Training {
    explicit Training(State& owner) : state(owner) { state.report("starting", 0, 1); }
    Training(const Training&) = delete;
    Training& operator=(const Training&) = delete;
    ~Training() {
      state.locked([&] { state.progress_ = {}; });
    }
    State& state;
  };

  template <class Action>
  std::invoke_result_t<Action> locked(const Action& action) const {
    const std::scoped_lock lock(mutex_);
    return action();
  }

  [[nodiscard]] std::filesystem::path log_file() const { return folder_.path() / "versions.json"; }
  [[nodiscard]] std::filesystem::path run_folder() const { return folder_.path() / "training"; }
  [[nodiscard]] std::filesystem::path version_folder(std::size_t number) const {
    return folder_.path() / std::to_string(number);
  }

  [[nodiscard]] ModelFiles files(const learn::VersionLog& log, std::size_t number) {
    std::size_t root = number;
    while (log.versions[root].parent) root = *log.versions[root].parent;
    return with_place(
        [&] { return fmt::format("{}: version {}", folder_.path().string(), number); },
        [&] {
          const std::string& given = log.versions[root].given;
          return root == number ? options_.files(given) : trained_files(number, given);
        });
  }

  [[nodiscard]] ModelFiles trained_files(std::size_t number, const std::string& given) {
    const std::filesystem::path folder = version_folder(number);
    try {
      return options_.files(folder.string());
    } catch (const Error& error) {
      if (error.code() != ErrorCode::not_found) throw;
    }
    // An adapter names its base by a path, and that folder may since have moved.
    ModelFiles files = options_.files(given);
    for (const std::string_view name :
         {kAdapterConfigFile, kAdapterWeightsFile, kReaderSettingsFile, kReaderTensorsFile}) {
      SharedBytes bytes = map_file(folder / name);
      files.add(name, locked([&] {
                  return borrowed_.try_emplace(folder / name, std::move(bytes)).first->second.view;
                }));
    }
    return files;
  }

  [[nodiscard]] std::shared_ptr<const Model> load(const learn::VersionLog& log,
                                                  std::size_t number) {
    std::shared_ptr<const Model> model = Model::load(files(log, number), options_.loading);
    const Reader refuses_what_cannot_read(model, options_.reader);
    return model;
  }

  /// A model is known by its weights, wherever they lie. Returns whether the log changed.
  bool note_given_model() {
    if (options_.model.empty() && !log_.versions.empty()) return false;
    const std::shared_ptr<const Model> given = Model::load(
        options_.files(options_.model.empty() ? std::string(kDefaultReader) : options_.model),
        options_.loading);
    const std::string& name = given->lasting_name();
    with_place([] { return "the model's name"; }, [&] { check_utf8(name); });
    const auto last = std::find_if(log_.versions.rbegin(), log_.versions.rend(),
                                   [](const ModelVersion& version) { return !version.parent; });
    if (last != log_.versions.rend() && last->identity == given->identity())
      return std::exchange(last->given, name) != name;
    log_.current = log_.versions.size();
    log_.versions.push_back(
        {{.number = log_.current, .time = std::time(nullptr)}, name, given->identity()});
    return true;
  }

  std::size_t count_tried(std::span<const std::uint64_t> keys) {
    const std::scoped_lock lock(mutex_);
    return tried_ = static_cast<std::size_t>(std::ranges::count_if(
               keys, [&](std::uint64_t key) { return log_.tried.contains(key); }));
  }

  void learn_from(const LearningSource& source, bool now, const Cancellation& cancellation) {
    try {
      const std::size_t tried = locked([&] { return tried_; });
      if (now || !source.count || source.count() >= tried + options_.batch)
        learn(source.read(), now, &cancellation);
    } catch (const std::exception& failure) {
      if (source.on_error && !cancellation.requested() && status().error != failure.what())
        source.on_error(failure.what());
      throw;
    }
  }

  void report(std::string_view stage, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    progress_ = {.training = true, .stage = std::string(stage), .done = done, .total = total};
  }

  void train(learn::RunPlan& plan, const ModelFiles& parent, const Cancellation* cancellation) {
    TrainingRecipe recipe = options_.recipe;
    recipe.weights = plan.weights;
    recipe.hold_out = 0;
    recipe.may_keep_start = false;
    const TrainingResources resources{
        .device = options_.device,
        .session = options_.reader.session,
        .limits = options_.reader.limits,
        .overwrite = true,
        .progress = [this](std::string_view stage, std::size_t done,
                           std::size_t total) { report(stage, done, total); },
        .cancellation = cancellation};
    train_reader(parent, std::move(plan.sets), std::move(plan.calibration), run_folder(), recipe,
                 resources);
  }

  TypeScores score(std::size_t version, const std::shared_ptr<const Model>& model,
                   std::span<const ReadingSet> sets, const Cancellation* cancellation) {
    const std::pair key{version, train::hash_of(sets, 0)};
    // A caller that wants the scores being worked out waits for them.
    const std::scoped_lock one_scoring(scoring_);
    if (const std::scoped_lock lock(mutex_); scores_.contains(key)) return scores_[key];
    Reader reader(model, options_.reader);
    const TypeScores scores = score_by_type(reader, sets, cancellation);
    return locked([&] { return scores_[key] = scores; });
  }

  void keep_run_as(std::size_t number) const {
    const std::filesystem::path target = version_folder(number);
    remove_tree(target);  // A kill before the log was written leaves one.
    if (::rename(run_folder().c_str(), target.c_str()) != 0) fail_on_file("rename", run_folder());
  }

  void commit(learn::VersionLog next, const std::shared_ptr<const Model>& current,
              std::size_t tried) {
    const std::size_t number = next.current;
    next.write(log_file());
    locked([&] {
      log_ = std::move(next);
      tried_ = tried;
      model_ = current;
    });
    if (options_.on_change) options_.on_change(current, number);
  }

  const LearningOptions options_;
  const LockedFolder folder_;
  std::mutex running_;
  std::mutex changing_;
  std::mutex scoring_;
  mutable std::mutex mutex_;  ///< For all below, and never held for long.
  learn::VersionLog log_;
  std::size_t tried_ = 0;
  std::shared_ptr<const Model> model_;
  LearningStatus progress_;
  std::map<std::filesystem::path, SharedBytes> borrowed_;
  std::map<std::pair<std::size_t, std::uint64_t>, TypeScores> scores_;  ///< By version and sets.
  std::unique_ptr<BackgroundJob> job_;
};

Learner::Learner(const std::filesystem::path& folder, LearningOptions options)
    : state_(std::make_unique<State>(folder, std::move(options))) {}
Learner::Learner(Learner&&) noexcept = default;
Learner& Learner::operator=(Learner&&) noexcept = default;
Learner::~Learner() = default;

std::optional<ModelVersion> Learner::learn(const LearningData& data, bool now,
                                           const Cancellation* cancellation) {
  return state_->learn(data, now, cancellation);
}

void Learner::start(LearningSource source, double seconds) {
  state_->start(std::move(source), seconds);
}

void Learner::learn_soon() { state_->learn_soon(); }

void Learner::stop() { state_->stop(); }

void Learner::roll_back(std::optional<std::size_t> version) { state_->roll_back(version); }

std::shared_ptr<const Model> Learner::model() const { return state_->model(); }

LearningStatus Learner::status() const { return state_->status(); }

std::vector<ReadingSet> Learner::dev_sets(const LearningData& data) const {
  return state_->dev_sets(data);
}

bool Learner::holds_out(std::string_view passage) const { return state_->holds_out(passage); }

VersionScores Learner::score(std::span<const ReadingSet> sets, const Cancellation* cancellation) {
  return state_->score(sets, cancellation);
}

}  // namespace askwell
