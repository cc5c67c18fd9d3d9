#include "askwell/train/reader_training.hpp"

#include <fmt/ranges.h>

#include <chrono>

#include "askwell/support/hash.hpp"
#include "train/dev_sets.hpp"
#include "train/lessons.hpp"
#include "train/parameters.hpp"
#include "train/run_folder.hpp"
#include "train/skim_probes.hpp"

namespace askwell {
namespace train {
namespace {

constexpr double kAdapterRate = 5e-4;
constexpr double kFullRate = 3e-5;

/// Fills in the defaults and refuses what cannot work.
TrainingRecipe resolve(TrainingRecipe recipe, std::span<const ReadingSet> data, bool has_dev) {
  if (data.empty()) fail(ErrorCode::invalid_argument, "there is no data to train on");
  if (recipe.weights.empty()) recipe.weights.assign(data.size(), 1);
  if (recipe.weights.size() != data.size()) {
    fail(ErrorCode::invalid_argument, "there are {} weights for {} data sets",
         recipe.weights.size(), data.size());
  }
  if (recipe.learning_rate == 0) recipe.learning_rate = recipe.full ? kFullRate : kAdapterRate;
  if (!recipe.hold_out) recipe.hold_out = has_dev ? 0 : 0.05;
  check_range("the batch", static_cast<double>(recipe.batch), 1, 65536);
  double questions = 0;
  for (std::size_t i = 0; i < data.size(); ++i) {
    if (data[i].questions.empty())
      fail(ErrorCode::invalid_argument, "data set {} has no questions", i + 1);
    check_range("a weight", recipe.weights[i], 1e-6, 1000);
    questions += recipe.weights[i] * static_cast<double>(data[i].questions.size());
  }
  constexpr double kFewestSteps = 60;
  if (recipe.epochs == 0)
    recipe.epochs =
        std::clamp(kFewestSteps * static_cast<double>(recipe.batch) / questions, 2.0, 20.0);
  check_range("epochs", recipe.epochs, 1e-6, 1000);
  check_range("the rank", static_cast<double>(recipe.rank), 0, 1024);
  check_range("the learning rate", recipe.learning_rate, 1e-9, 1);
  check_range("dropout", recipe.dropout, 0, 0.9);
  check_range("the share to hold out", *recipe.hold_out, 0, 0.5);
  check_range("checks", static_cast<double>(recipe.checks), 1, 10'000);
  return recipe;
}

/// Stands for all that decides the result, so that only the same run resumes a checkpoint.
std::uint64_t hash_of_run(const StartingModel& start, std::span<const ReadingSet> data,
                          std::span<const ReadingSet> dev, const TrainingRecipe& recipe) {
  const std::string settings = fmt::format(
      "{} {} {} {} {} {} {} {} {} {} {}", recipe.full ? "" : start.files.base_name(), recipe.full,
      recipe.rank, recipe.epochs, recipe.weights, recipe.learning_rate, recipe.batch,
      recipe.dropout, recipe.checks, recipe.seed, kPrecisionNames[recipe.precision]);
  return hash_of(dev, hash_of(data, hash_bytes(settings, start.tensors.hash())));
}

ReaderParts parts_taught_by(std::span<const ReadingSet> data) {
  ReaderParts parts;
  for (const ReadingSet& set : data) {
    for (const LabelledQuestion& question : set.questions) {
      parts.marks = parts.marks || question.turn != 0;
      parts.affirmation = parts.affirmation || question.affirmation;
      parts.continuation = parts.continuation || question.continuation;
    }
  }
  return parts;
}

/// Saving there would replace the weights that the new model is made from.
void refuse_own_folder(const ModelFiles& start, const std::filesystem::path& out) {
  for (const std::string_view name : {kWeightsFile, kAdapterWeightsFile}) {
    const std::optional<std::filesystem::path> file = start.path(name);
    std::error_code absent;
    if (file && std::filesystem::equivalent(file->parent_path(), out, absent))
      fail(ErrorCode::invalid_argument, "{}: it holds the model that training starts from",
           out.string());
  }
}

class ReaderTraining {
 public:
  ReaderTraining(const StartingModel& start, std::span<const ReadingSet> data, const DevSets& dev,
                 const TrainingRecipe& recipe, const TrainingResources& resources)
      : start_(start),
        data_(data),
        dev_(dev),
        recipe_(recipe),
        resources_(resources),
        parts_(parts_taught_by(data)),
        model_(Model::load(start.files)),
        writer_(*model_, reader_options(), parts_.marks || !start.config.reader.marks.empty()),
        lessons_(data, epochs(), writer_, recipe.seed),
        steps_(divide_up(lessons_.size(), recipe.batch)) {}

  TrainingReport run(RunFolder& folder, bool cuda) {
    TrainingReport report{.best = {},
                          .resumed_from = steps_,
                          .skipped = lessons_.skipped(),
                          .device = cuda ? Device::cuda : Device::cpu};
    if (!folder.finished()) {
      const std::unique_ptr<Network> network = start_network(cuda);
      if (!folder.best() && recipe_.may_keep_start && starts_whole())
        untrained_ = network->state(false);
      report.resumed_from = folder.resume(*network);
      report.tokens = train(*network, folder, report.resumed_from, cuda);
      folder.finish();
    }
    report.best = folder.best().value_or(TrainingCheck());
    return report;
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// The weights of a check, with or without probes for skimming.
  struct Candidate {
    std::string tensors;  ///< askwell.safetensors
    DevResult dev;
  };

  [[nodiscard]] ReaderOptions reader_options() const {
    // Training teaches the null span to a model that had no way to abstain.
    const bool marker = start_.config.no_answer == NoAnswer::marker;
    return {.session = resources_.session,
            .limits = resources_.limits,
            .no_answer = marker ? NoAnswer::marker : NoAnswer::null_span};
  }

  /// Whether the starting model has all that training would give it, and so may win.
  [[nodiscard]] bool starts_whole() const {
    const ReaderConfig& reader = start_.config.reader;
    return model_->has_span_head() && (!parts_.marks || !reader.marks.empty()) &&
           (!parts_.affirmation || reader.affirmation) &&
           (!parts_.continuation || reader.continuation);
  }

  [[nodiscard]] std::vector<double> epochs() const {
    std::vector<double> each = recipe_.weights;
    for (double& weight : each) weight *= recipe_.epochs;
    return each;
  }

  [[nodiscard]] std::unique_ptr<Network> start_network(bool cuda) const {
    const double rate = recipe_.learning_rate;
    Parameters parameters = recipe_.full
                                ? full_parameters(start_, rate)
                                : adapter_parameters(start_, recipe_.rank, rate, recipe_.seed);
    // New parts start from nothing, so the low rate of full tuning must not hold them back.
    const double pace =
        std::max(rate / kAdapterRate, recipe_.full ? std::min(rate / kFullRate, 1.0) : 0);
    add_reader_parameters(start_, parts_, pace, recipe_.seed, parameters);
    return make_network(start_, parameters, cuda, resources_.session, recipe_.precision,
                        recipe_.dropout);
  }

  /// Returns the tokens that it trained on.
  std::size_t train(Network& network, RunFolder& folder, std::size_t first_step, bool cuda) {
    std::size_t tokens = 0;
    std::size_t last_check = first_step;
    double loss = 0;
    Clock::time_point saved = Clock::now();
    for (std::size_t step = first_step; step < steps_; ++step) {
      if (resources_.progress) resources_.progress("training", step, steps_);
      const bool cancelled =
          resources_.cancellation != nullptr && resources_.cancellation->requested();
      const bool due = std::chrono::duration<double>(Clock::now() - saved).count() >=
                       resources_.checkpoint_seconds;
      if (step != first_step && (cancelled || due)) {
        folder.save_checkpoint(network, step);
        saved = Clock::now();
      }
      if (cancelled) throw_if_cancelled(resources_.cancellation);
      loss += take_step(network, step, tokens);
      if ((step + 1) * recipe_.checks / steps_ == step * recipe_.checks / steps_) continue;
      const auto count = static_cast<double>(step + 1 - std::exchange(last_check, step + 1));
      if (!untrained_.empty()) check(std::exchange(untrained_, {}), folder, {0, steps_}, cuda);
      check(network.state(false), folder, {step + 1, steps_, std::exchange(loss, 0) / count}, cuda);
    }
    if (resources_.progress) resources_.progress("training", steps_, steps_);
    return tokens;
  }

  double take_step(Network& network, std::size_t step, std::size_t& tokens) const {
    const std::size_t first = step * recipe_.batch;
    const std::size_t last = std::min(first + recipe_.batch, lessons_.size());
    Random random(recipe_.seed, (std::uint64_t{2} << 32) + step);
    double loss = 0;
    for (const Pass& pass : lessons_.passes(first, last, network.preferred_rows())) {
      loss += network.learn_spans(pass.batch, pass.targets, 1 / static_cast<double>(last - first),
                                  random.next());
      tokens += pass.batch.rows().size();
    }
    network.update(step, rate_share(step, steps_));
    return loss;
  }

  /// Scores the files that users would load, and keeps them if they are the best so far.
  void check(Arrays trained, RunFolder& folder, TrainingCheck result, bool cuda) const {
    std::string own_tensors = extract_reader_tensors(trained);
    NamedFiles files = recipe_.full ? full_model_files(start_, std::move(trained))
                                    : adapter_files(start_, std::move(trained));
    files.emplace(kReaderTensorsFile, std::move(own_tensors));
    ReaderSettings settings{
        *writer_.options().no_answer,
        {},
        std::max(writer_.options().max_answer_tokens, lessons_.answer_tokens()),
        recipe_.full ? std::nullopt : std::optional(start_.tensors.base_hash())};
    Candidate candidate = try_out(files, {}, settings, cuda);
    result.f1 = candidate.dev.f1;
    result.dev = candidate.dev.scores;
    if (!folder.best() || result.f1 >= folder.best()->f1) {
      const bool learns = result.step == steps_ && can_learn_to_skim(start_.config.encoder, data_);
      if (const auto probes = learns ? learn_to_skim(files, settings) : start_.config.reader.skim) {
        Candidate skimming = try_out(files, probes, settings, false);  // A GPU does not skim.
        if (skimming.dev.f1 >= result.f1 - kMostSkimmingLoss) candidate = std::move(skimming);
      }
      settings.calibration = candidate.dev.calibration;
      files[std::string(kReaderTensorsFile)] = std::move(candidate.tensors);
      files[std::string(kReaderSettingsFile)] = write_reader_settings(settings, files);
      folder.save_best(files, result);
    }
    if (resources_.on_check) resources_.on_check(result);
  }

  [[nodiscard]] Reader load(NamedFiles files, const ReaderSettings& settings, bool cuda) const {
    files[std::string(kReaderSettingsFile)] = write_reader_settings(settings, files);
    ModelFiles whole = recipe_.full ? ModelFiles() : start_.files;
    for (const auto& [name, bytes] : files) whole.add(name, bytes);
    Reader reader(Model::load(whole, {.use_cache = false}), reader_options());
    if (cuda) reader.encoder().offload(make_accelerator(whole, Device::cuda));
    return reader;
  }

  [[nodiscard]] Candidate try_out(NamedFiles files, const std::optional<DenseLayer>& probes,
                                  const ReaderSettings& settings, bool cuda) const {
    std::string& tensors = files[std::string(kReaderTensorsFile)];
    if (probes) tensors = with_skim_probes(tensors, *probes);
    Candidate candidate{tensors, {}};
    Reader reader = load(std::move(files), settings, cuda);
    // Questions that it was trained on would make it overconfident.
    const auto fixed =
        dev_.trained_on ? std::optional(start_.config.reader.calibration) : std::nullopt;
    candidate.dev = score_dev(reader, dev_.sets, fixed, resources_.cancellation);
    return candidate;
  }

  [[nodiscard]] DenseLayer learn_to_skim(const NamedFiles& files,
                                         const ReaderSettings& settings) const {
    std::vector<double> shares = epochs();
    for (double& share : shares) share *= kSkimWindows / static_cast<double>(lessons_.size());
    Reader reader = load(files, settings, false);
    return fit_skim_probes(reader, Lessons(data_, shares, writer_, recipe_.seed),
                           resources_.cancellation);
  }

  const StartingModel& start_;
  std::span<const ReadingSet> data_;
  const DevSets& dev_;
  const TrainingRecipe& recipe_;
  const TrainingResources& resources_;
  ReaderParts parts_;
  std::shared_ptr<const Model> model_;
  InputWriter writer_;
  Lessons lessons_;
  std::size_t steps_;
  Arrays untrained_;
};

}  // namespace
}  // namespace train

TrainingReport train_reader(const ModelFiles& start, std::vector<ReadingSet> data,
                            std::vector<ReadingSet> dev, const std::filesystem::path& out,
                            const TrainingRecipe& recipe, const TrainingResources& resources) {
  using namespace train;
  const TrainingRecipe resolved = resolve(recipe, data, !dev.empty());
  if (!resolved.full && start.base_name().empty())
    fail(ErrorCode::invalid_argument, "an adapter needs a base model in a folder, not in memory");
  refuse_own_folder(start, out);
  torch_module();
  const bool cuda = uses_cuda(resources.device);
  const DevSets checks =
      choose_dev(data, std::move(dev), resolved.hold_out.value_or(0), resolved.seed);
  const StartingModel model(start);
  ReaderTraining training(model, data, checks, resolved, resources);
  RunFolder folder(out, hash_of_run(model, data, checks.sets, resolved), resources.overwrite);
  return training.run(folder, cuda);
}

}  // namespace askwell
