#include "studio/studio.hpp"

#include "askwell/version.hpp"
#include "studio/answering.hpp"
#include "studio/challenge.hpp"
#include "studio/collection.hpp"
#include "studio/data_set.hpp"
#include "studio/http/assets.hpp"
#include "studio/http/keys.hpp"
#include "studio/http/server.hpp"
#include "studio/learning.hpp"
#include "studio/verification.hpp"
#include "support/locked_folder.hpp"

namespace askwell::studio {
namespace {

/// A folder that is made here is for its owner alone.
const std::string& made_private(const std::string& folder) {
  std::error_code ignored;
  if (std::filesystem::create_directories(folder, ignored))
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, ignored);
  return folder;
}

PoolOptions with_all_candidates(PoolOptions options) {
  options.assistant.reader.top = Answering::kMostCandidates;
  return options;
}

}  // namespace

struct Studio::Parts {
  /// All files go in, or none.
  struct FilledDatabase : Database {
    FilledDatabase(const std::filesystem::path& file, const StudioOptions& options,
                   const StudioResources& resources)
        : Database(file) {
      write(
          [&](Connection& sql) { import_files(sql, options, resources.input, resources.notice); });
    }
  };

  Parts(const StudioOptions& options, const StudioResources& resources)
      : limits(resources.input.limits),
        folder(made_private(options.folder), "studio"),
        access(with_checked_keys(options.server, folder.path() / "admin.key")),
        server(access, metrics, resources.notice),
        database(folder.path() / "studio.db", options, resources),
        learner(folder.path() / "models", reporting_here(resources)),
        serving({.index = resources.index, .reader = learner.model()}, learner.status().current,
                with_all_candidates(resources.pool)),
        faq(database, serving.pool, options.faq, folder.path() / "faq-reviewed.akw", resources.faq,
            resources.notice),
        review(database, serving.pool, faq, resources.faq, options.review_limit, resources.notice),
        answering(database, serving.pool, review, limits),
        challenge(database, serving),
        collection(database, serving.pool, challenge.guidance(), limits, options.dialogue_seconds),
        learning(database, learner, challenge.guidance(), resources.learning.batch, limits,
                 options.snapshot_seconds, resources.notice) {}

  /// Both call into parts that were made after them.
  ~Parts() {
    server.stop();
    learner.stop();
  }

  LearningOptions reporting_here(const StudioResources& resources) {
    LearningOptions options = resources.learning;
    options.on_change = [this, also = options.on_change](const std::shared_ptr<const Model>& model,
                                                         std::size_t version) {
      serving.use_reader(model, version);
      learning.model_changed();
      if (also) also(model, version);
    };
    return options;
  }

  std::vector<Route> routes() {
    const auto on = [](auto& part, auto handler) {
      return [&part, handler](const Request& request) -> Response {
        return std::invoke(handler, part, request);
      };
    };
    using enum Method;
    std::vector<Route> all = {
        {post, "/api/ask", Key::access, on(answering, &Answering::ask)},
        {post, "/api/chat", Key::access, on(answering, &Answering::chat)},
        {post, "/api/faq", Key::access, on(answering, &Answering::faq)},
        {post, "/api/search", Key::access, on(answering, &Answering::search)},
        {get, "/api/task", Key::access, on(challenge, &Challenge::task)},
        {post, "/api/predict", Key::access, on(challenge, &Challenge::predict)},
        {post, "/api/correction", Key::access, on(challenge, &Challenge::correct)},
        {get, "/api/stats", Key::access, on(challenge, &Challenge::stats)},
        {get, "/api/review", Key::admin, on(review, &FaqReview::queue)},
        {post, "/api/review", Key::admin, on(review, &FaqReview::decide)},
        {get, "/api/faq/entries", Key::admin, on(review, &FaqReview::entries)},
        {post, "/api/faq/entries", Key::admin, on(review, &FaqReview::edit)},
        {post, "/api/dialogues", Key::access, on(collection, &Collection::join)},
        {get, "/api/dialogues/current", Key::access, on(collection, &Collection::current)},
        {post, "/api/dialogues/leave", Key::access, on(collection, &Collection::leave)},
        {post, "/api/dialogues/{id}/questions", Key::access, on(collection, &Collection::ask)},
        {post, "/api/dialogues/{id}/answers", Key::access, on(collection, &Collection::answer)},
        {post, "/api/dialogues/{id}/rating", Key::access, on(collection, &Collection::rate)},
        {get, "/api/verification", Key::access, on(database, verification_task)},
        {post, "/api/verification", Key::access, on(database, verify_answer)},
        {get, "/api/data-set", Key::access, on(data_set, &DataSet::describe)},
        {get, "/api/learning", Key::access, on(learning, &Learning::status)},
        {post, "/api/train", Key::admin, on(learning, &Learning::train)},
        {post, "/api/rollback", Key::admin, on(learning, &Learning::roll_back)},
        {get, "/api/snapshots", Key::access, on(learning, &Learning::snapshots)},
        {post, "/api/snapshots", Key::admin, on(learning, &Learning::take_snapshot)},
        {get, "/api/export", Key::admin, on(data_set, &DataSet::export_file)},
        {get, "/api/backup", Key::admin, on(data_set, &DataSet::back_up)},
        {get, "/api/info", Key::access, on(*this, &Parts::info)},
        {get, "/metrics", Key::access, on(*this, &Parts::report_metrics)},
        {get, "/health", Key::none, [](const Request&) { return Record{{"status", "ok"}}; }}};
    std::ranges::move(asset_routes(), std::back_inserter(all));
    return all;
  }

  Record info(const Request& request) {
    const std::shared_ptr<const Knowledge> knowledge = serving.pool.knowledge();
    const bool shows_key = request.admin && !access.access_key.empty();
    return {{"version", version()},
            {"admin", request.admin},
            {"faq", knowledge->faq.has_value()},
            {"index", knowledge->index.has_value()},
            {"passages", challenge.guidance().passages()},
            {"access_key", shows_key ? Record(access.access_key) : Record()}};
  }

  Response report_metrics(const Request& /*request*/) {
    const PoolLoad load = serving.pool.load();
    const LearningStatus status = learner.status();
    const std::size_t corrections = database.read([](Connection& sql) {
      return sql.value<std::size_t>("SELECT count(*) FROM user_answers WHERE kind = 'correction'");
    });
    return metrics.report(
        {{"pool_running", "Requests that are being answered.", load.running},
         {"pool_waiting", "Requests that wait for a worker.", load.waiting},
         {"pool_refused_total", "Requests that found the queue full.", load.refused},
         {"corrections_total", "Corrections and confirmations that are stored.", corrections},
         {"model_version", "The version of the reader that answers.", status.current},
         {"training", "1 while a run is under way.", status.training ? 1U : 0U},
         {"training_failed", "1 if the last run failed.", status.error.empty() ? 0U : 1U}});
  }

  const Limits limits;
  const LockedFolder folder;
  const ServerOptions access;
  Metrics metrics;
  Server server;
  FilledDatabase database;
  Learner learner;
  Serving serving;
  LivingFaq faq;
  FaqReview review;
  Answering answering;
  Challenge challenge;
  Collection collection;
  DataSet data_set{database};
  Learning learning;
};

Studio::Studio(const StudioOptions& options, const StudioResources& resources)
    : parts_(std::make_unique<Parts>(options, resources)) {
  parts_->learner.start(parts_->learning.source(), options.train_seconds);
  parts_->server.start(parts_->routes());
}

Studio::~Studio() = default;

std::string Studio::url() const { return parts_->server.url(); }

const std::string& Studio::admin_key() const { return parts_->access.admin_key; }

}  // namespace askwell::studio
