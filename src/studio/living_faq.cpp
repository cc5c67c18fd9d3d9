#include "studio/living_faq.hpp"

#include <fmt/ranges.h>

#include "askwell/faq/changes.hpp"
#include "askwell/faq/training.hpp"
#include "askwell/support/hash.hpp"
#include "support/json.hpp"

namespace askwell::studio {

LivingFaq::LivingFaq(Database& database, ModelPool& pool, const std::filesystem::path& given,
                     std::filesystem::path built, FaqResources resources, Notice notice)
    : database_(database),
      pool_(pool),
      built_(std::move(built)),
      resources_(std::move(resources)),
      notice_(std::move(notice)),
      job_(0, [this](bool /*requested*/, const Cancellation& stop) { rebuild(stop); }) {
  std::error_code absent;
  if (std::filesystem::equivalent(given, built_, absent))
    fail(ErrorCode::invalid_argument, "{}: the studio writes this file, so give it a copy",
         given.string());
  if (!given.empty()) {
    given_ = FaqModel::load(given, resources_.encoder);
    given_hash_ = hash_bytes(map_file(given).view);
    entries_ = FaqEntries(given_->shared_data());
    database_.write([&](Connection& sql) { entries_.adopt(sql); });
  }
  serve(given_);
  const FaqData changes = database_.read([&](Connection& sql) { return entries_.changes(sql); });
  if (changes != FaqData() && !serve_built(changes)) rebuild_soon();
}

bool LivingFaq::serve_built(const FaqData& changes) {
  const std::string saved = database_.read([](Connection& sql) {
    return sql.value<std::string>("SELECT value FROM settings WHERE name = 'faq_stamp'");
  });
  if (saved != stamp(changes)) return false;
  try {
    serve(FaqModel::load(built_, resources_.encoder));
    return true;
  } catch (const Error& error) {
    notice_(fmt::format("{}; making it again", error.what()));
    return false;
  }
}

std::string LivingFaq::stamp(const FaqData& changes) const {
  std::uint64_t hash = hash_bytes(fmt::format("{}", changes.out_of_scope), given_hash_);
  for (const FaqEntry& entry : changes.entries)
    hash =
        hash_bytes(fmt::format("{:?} {:?} {}", entry.label, entry.answer, entry.questions), hash);
  return to_hex(hash);
}

void LivingFaq::rebuild(const Cancellation& stop) {
  const FaqData changes = database_.read([&](Connection& sql) { return entries_.changes(sql); });
  FaqData data = changed(given_ ? given_->data() : FaqData(), changes);
  // Until the file is whole, no stamp may vouch for it.
  database_.write(
      [](Connection& sql) { sql.run("DELETE FROM settings WHERE name = 'faq_stamp'"); });
  if (data.entries.empty() || changes == FaqData()) {
    std::filesystem::remove(built_);
    return serve(given_);
  }
  FaqResources resources = resources_;
  resources.cancellation = &stop;
  const std::optional<FaqModel> latest = pool_.knowledge()->faq;
  const FaqModel model = latest ? update_faq(*latest, std::move(data), resources)
                                : train_faq(std::move(data), {}, resources);
  serve(model);
  model.save(built_);
  database_.write([&](Connection& sql) {
    sql.run("INSERT INTO settings VALUES ('faq_stamp', ?)", {stamp(changes)});
  });
}

void LivingFaq::serve(const std::optional<FaqModel>& model) {
  pool_.update([&](Knowledge& knowledge) { knowledge.faq = model; });
}

}  // namespace askwell::studio
