#include "askwell/learn/model_pool.hpp"

#include <bit>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>

#include "askwell/model/hub.hpp"

namespace askwell {

/// Each session is made when a call first needs it.
struct ModelPool::Sessions {
  std::shared_ptr<const Knowledge> knowledge;
  AssistantOptions options;
  std::optional<Reader> reader{};
  std::optional<Faq> faq{};
  std::optional<Searcher> searcher{};
  std::optional<Assistant> assistant{};
};

struct ModelPool::Shared {
  explicit Shared(PoolOptions given) : options(std::move(given)) {}

  void wake_next() {
    if (!line.empty() && running < options.workers) line.front().notify_one();
  }

  void wait_in_line(std::unique_lock<std::mutex>& lock, const Cancellation* cancellation) {
    if (line.empty() && running < options.workers) return;
    if (line.size() >= options.queue) {
      ++refused;
      fail(ErrorCode::busy, "all {} workers are busy, and {} calls are waiting", options.workers,
           line.size());
    }
    const auto own = line.emplace(line.end());
    const auto has_turn = [&] { return own == line.begin() && running < options.workers; };
    if (cancellation == nullptr) {
      own->wait(lock, has_turn);
    } else {
      // A cancellation may come from a signal handler, so it cannot wake anyone.
      while (!has_turn() && !cancellation->requested())
        own->wait_for(lock, std::chrono::milliseconds(10));
    }
    line.erase(own);
    wake_next();
    throw_if_cancelled(cancellation);
  }

  std::unique_ptr<Sessions> take_sessions() {
    // Halving keeps the kinds of session few.
    const std::size_t width =
        std::max<std::size_t>(threads / std::bit_ceil(running + line.size() + 1), 1);
    for (std::size_t i = idle.size(); i-- > 0;) {
      if (idle[i]->options.reader.session.threads != width) continue;
      std::unique_ptr<Sessions> found = std::move(idle[i]);
      idle.erase(idle.begin() + static_cast<std::ptrdiff_t>(i));
      return found;
    }
    idle.reserve(idle.size() + running + 1);  // So that giving it back cannot fail.
    auto made = std::make_unique<Sessions>(Sessions{knowledge, options.assistant});
    made->options.reader.session.threads = width;
    return made;
  }

  PoolOptions options;
  std::size_t threads = ThreadPool(options.assistant.reader.session.threads).size();
  std::mutex updating;
  std::mutex mutex;  ///< For all below.
  std::shared_ptr<const Knowledge> knowledge = std::make_shared<Knowledge>();
  std::vector<std::unique_ptr<Sessions>> idle;
  std::list<std::condition_variable> line;
  std::size_t running = 0;
  std::size_t refused = 0;
};

ModelPool::Lease::Lease(std::shared_ptr<Shared> pool, std::unique_ptr<Sessions> sessions)
    : pool_(std::move(pool)), sessions_(std::move(sessions)) {}

ModelPool::Lease::Lease(Lease&&) noexcept = default;

ModelPool::Lease::~Lease() {
  if (!pool_) return;  // It was moved from.
  const std::scoped_lock lock(pool_->mutex);
  if (sessions_->knowledge == pool_->knowledge) pool_->idle.push_back(std::move(sessions_));
  --pool_->running;
  pool_->wake_next();
}

const Knowledge& ModelPool::Lease::knowledge() const { return *sessions_->knowledge; }

Reader& ModelPool::Lease::reader() {
  if (!knowledge().reader) fail(ErrorCode::invalid_argument, "there is no reader");
  std::optional<Reader>& session = sessions_->reader;
  return session ? *session : session.emplace(knowledge().reader, sessions_->options.reader);
}

Faq& ModelPool::Lease::faq() {
  const std::optional<FaqModel>& model = knowledge().faq;
  if (!model) fail(ErrorCode::invalid_argument, "there is no FAQ");
  const ReaderOptions& shared = sessions_->options.reader;
  std::optional<Faq>& session = sessions_->faq;
  return session
             ? *session
             : session.emplace(*model, FaqAskOptions{shared.session, shared.limits,
                                                     std::max(shared.top, FaqAskOptions().top)});
}

Searcher& ModelPool::Lease::searcher() {
  const std::optional<Index>& index = knowledge().index;
  if (!index) fail(ErrorCode::invalid_argument, "there is no index");
  const ReaderOptions& shared = sessions_->options.reader;
  std::optional<Searcher>& session = sessions_->searcher;
  return session ? *session : session.emplace(*index, SearchOptions{shared.session, shared.limits});
}

Assistant& ModelPool::Lease::assistant() {
  std::optional<Assistant>& session = sessions_->assistant;
  return session ? *session : session.emplace(knowledge(), sessions_->options);
}

ModelPool::ModelPool(const Knowledge& knowledge, const PoolOptions& options)
    : shared_(std::make_shared<Shared>(options)) {
  // With two, one long passage does not hold up every other question.
  if (options.workers == 0) shared_->options.workers = std::max<std::size_t>(shared_->threads, 2);
  update([&](Knowledge& own) { own = knowledge; });
}

ModelPool::Lease ModelPool::acquire(const Cancellation* cancellation) {
  std::unique_lock lock(shared_->mutex);
  shared_->wait_in_line(lock, cancellation);
  std::unique_ptr<Sessions> sessions = shared_->take_sessions();
  ++shared_->running;
  return {shared_, std::move(sessions)};
}

void ModelPool::update(const std::function<void(Knowledge&)>& change) {
  const std::scoped_lock one_at_a_time(shared_->updating);
  auto next = std::make_shared<Knowledge>(*knowledge());
  change(*next);
  if (!next->reader && (next->index || next->passage)) next->reader = Model::load(kDefaultReader);
  if (!next->reader && !next->faq)
    fail(ErrorCode::invalid_argument, "a pool needs a reader, a FAQ, an index or a passage");

  // Making a session is what finds a model that cannot work.
  const AssistantOptions& options = shared_->options.assistant;
  if (next->reader) (void)Reader(next->reader, options.reader);
  if (next->faq || next->index || next->passage) (void)Assistant(*next, options);

  // The old sessions end their threads after the lock is given up.
  std::vector<std::unique_ptr<Sessions>> old;
  const std::scoped_lock lock(shared_->mutex);
  old.swap(shared_->idle);
  shared_->knowledge = std::move(next);
}

std::shared_ptr<const Knowledge> ModelPool::knowledge() const {
  const std::scoped_lock lock(shared_->mutex);
  return shared_->knowledge;
}

PoolLoad ModelPool::load() const {
  const std::scoped_lock lock(shared_->mutex);
  return {shared_->running, shared_->line.size(), shared_->refused};
}

}  // namespace askwell
