// A FAQ model's file. docs/faq.md describes it; a change to `transfer` here or in any part needs a
// new version, and a way to read the old one.

#include <array>
#include <cstring>

#include "askwell/support/hash.hpp"
#include "faq/trained.hpp"

namespace askwell {
namespace faq {
namespace {

static_assert(sizeof(std::size_t) == 8, "sizes are stored in 64 bits");

/// A model takes the lowest version that holds it, so that the most releases open it.
constexpr std::uint64_t kPlainVersion = 1;
constexpr std::uint64_t kTunedVersion = 2;
constexpr std::uint64_t kStagedVersion = 3;

struct Header {
  std::array<char, 8> magic = {'A', 'K', 'W', 'F', 'A', 'Q', '\r', '\n'};
  std::uint64_t version = kPlainVersion;
  std::uint64_t size = 0;  ///< Of what follows, as is the checksum.
  std::uint64_t checksum = 0;
};

void transfer_data(Archive& archive, FaqData& data) {
  archive.list(data.entries, [&](FaqEntry& entry) {
    archive(entry.label, entry.answer, entry.questions);
    archive.list(entry.metadata, [&](auto& item) { archive(item.first, item.second); });
    archive.list(entry.follow_ups,
                 [&](FollowUp& follow_up) { archive(follow_up.text, follow_up.label); });
    std::uint32_t follow_up_only = entry.follow_up_only ? 1 : 0;
    archive(entry.label_source, follow_up_only);
    if (archive.reading()) entry.follow_up_only = follow_up_only != 0;
  });
  archive(data.out_of_scope);
}

void transfer_recipe(Archive& archive, FaqRecipe& recipe) {
  Hyperparameters& values = recipe.hyperparameters;
  archive(recipe.vectoriser, recipe.classifier, recipe.seed, values.hidden_units, values.epochs,
          values.dropout, values.cost, values.neighbours, values.dimensions, values.shrinkage);
  Archive::require(static_cast<std::size_t>(recipe.vectoriser) < kVectoriserNames.names.size() &&
                       static_cast<std::size_t>(recipe.classifier) < kClassifierNames.names.size(),
                   "its recipe");
}

/// `threshold` is negative if none was set by hand.
void transfer_model(Archive& archive, Trained& trained, float& threshold) {
  FaqSummary& summary = trained.summary;
  VectorSpace& space = trained.vectors.space;
  const Features& features = trained.vectors.features;
  archive(trained.encoder_name, trained.encoder_identity, threshold, summary.examples,
          summary.held_out, summary.held_out_accuracy);
  transfer_recipe(archive, trained.recipe);
  transfer_data(archive, trained.data);
  archive(trained.corpus, space.centre, space.lexicon, trained.vectors.features,
          trained.calibration);
  Archive::require(trained.corpus.entries.size() == trained.data.entries.size() &&
                       features.rows() == trained.corpus.texts.size() && space.centre.rows() == 1 &&
                       features.shape() == space.shape() &&
                       needs_encoder(trained.recipe.vectoriser) == (space.shape().dense != 0),
                   "its vectors");
  Archive::require(
      threshold <= 1 && trained.calibration.threshold >= 0 && trained.calibration.threshold <= 1,
      "its threshold");
  if (archive.reading()) trained.scorer = make_scorer(trained.recipe.classifier);
  trained.scorer->transfer(archive, space.shape(), trained.data.entries.size());
  if (trained.adapter) archive(trained.adapter->config, trained.adapter->weights);
  if (trained.first_stage)
    trained.first_stage->transfer(archive, trained.corpus, space.lexicon.size());
}

std::uint64_t version_of(const Trained& trained) {
  if (trained.first_stage) return kStagedVersion;
  return trained.adapter ? kTunedVersion : kPlainVersion;
}

std::string_view checked_body(std::string_view file, Header& header) {
  const Header current;
  if (!file.starts_with(std::string_view(current.magic.data(), current.magic.size()))) {
    fail(ErrorCode::bad_file, "not a FAQ model: make one with `askwell faq train`");
  }
  if (file.size() < sizeof header) fail(ErrorCode::bad_file, "the file is truncated");
  std::memcpy(&header, file.data(), sizeof header);
  file.remove_prefix(sizeof header);
  if (header.version < kPlainVersion || header.version > kStagedVersion) {
    fail(ErrorCode::unsupported, "its format version is {}, and this release reads {} to {}",
         header.version, kPlainVersion, kStagedVersion);
  }
  if (file.size() < header.size)
    fail(ErrorCode::bad_file, "the file is truncated: {} bytes are missing",
         header.size - file.size());
  if (file.size() != header.size || hash_bytes(file) != header.checksum)
    fail(ErrorCode::bad_file, "the file is damaged: its checksum is wrong");
  return file;
}

}  // namespace
}  // namespace faq

FaqModel FaqModel::load(const std::filesystem::path& path, const EncoderSource& encoder) {
  const auto trained = std::make_shared<faq::Trained>();
  float threshold = -1;
  SharedBytes file = map_file(path);
  return with_place(
      [&] { return path.string(); },
      [&] {
        faq::Header header;
        Archive archive(faq::checked_body(file.view, header));
        if (header.version == faq::kTunedVersion) trained->adapter.emplace();
        if (header.version == faq::kStagedVersion) trained->first_stage.emplace();
        faq::transfer_model(archive, *trained, threshold);
        Archive::require(archive.exhausted(), "it has bytes left over");
        file = {};
        trained->proximity = faq::Proximity(trained->vectors.features, trained->corpus.members());
        std::shared_ptr<const Model> model;
        if (needs_encoder(trained->recipe.vectoriser)) {
          model = require_encoder(encoder, trained->encoder_name, trained->encoder_identity);
          if (trained->adapter) model = model->with(*trained->adapter);
        }
        return FaqModel(trained, model, threshold < 0 ? std::nullopt : std::optional(threshold));
      });
}

void FaqModel::save(const std::filesystem::path& path) const {
  Archive archive;
  float threshold = threshold_.value_or(-1);
  // An archive that writes changes nothing.
  faq::transfer_model(archive, const_cast<faq::Trained&>(*trained_), threshold);
  const faq::Header header{.version = faq::version_of(*trained_),
                           .size = archive.written().size(),
                           .checksum = hash_bytes(archive.written())};
  write_file(path, {{reinterpret_cast<const char*>(&header), sizeof header}, archive.written()});
}

float FaqModel::threshold() const { return threshold_.value_or(trained_->calibration.threshold); }
bool FaqModel::tuned() const { return trained_->adapter.has_value(); }
const FaqData& FaqModel::data() const { return trained_->data; }
const FaqSummary& FaqModel::summary() const { return trained_->summary; }

FaqRecipe FaqModel::recipe() const {
  FaqRecipe recipe = trained_->recipe;
  recipe.threshold = threshold_;
  return recipe;
}

}  // namespace askwell
