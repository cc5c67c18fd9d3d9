#include "train/run_folder.hpp"

#include <array>
#include <cstring>

#include "askwell/support/hash.hpp"
#include "support/folders.hpp"
#include "support/json.hpp"

namespace askwell::train {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRecordFile = "training.json";
constexpr std::string_view kCheckpointFile = "checkpoint.akw";
constexpr std::array kModelFiles = {kConfigFile, kWeightsFile, kAdapterConfigFile,
                                    kAdapterWeightsFile};

/// A safetensors file follows it.
struct CheckpointHeader {
  std::array<char, 8> magic = {'A', 'K', 'W', 'T', 'R', 'N', '\r', '\n'};
  std::uint64_t version = 1;
  std::uint64_t run = 0;
  std::uint64_t steps_done = 0;
  std::uint64_t checksum = 0;  ///< Of what follows, seeded with `steps_done`.
};

/// What a kill in the middle of saving leaves.
bool is_leftover(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.ends_with(".tmp") && (name.starts_with(kRecordFile) ||
                                    name.starts_with(kCheckpointFile) || name.contains(".new.tmp"));
}

void remove_leftovers(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::path& path : entries_of(folder, ignored)) {
    if (is_leftover(path)) fs::remove(path, ignored);
  }
}

TrainingCheck read_check(const Json& json) {
  TrainingCheck check{member<std::size_t>(json, "step"), member<std::size_t>(json, "steps"),
                      member<double>(json, "loss"), member<double>(json, "f1")};
  for (const Json& set : array_member(json, "dev")) {
    check.dev.push_back({member<std::string>(set, "name"), member<std::size_t>(set, "questions"),
                         member<double>(set, "f1")});
  }
  return check;
}

Json to_json(const TrainingCheck& check) {
  Json json = {
      {"step", check.step}, {"steps", check.steps}, {"loss", check.loss}, {"f1", check.f1}};
  for (const DevScore& set : check.dev)
    json["dev"].push_back({{"name", set.name}, {"questions", set.questions}, {"f1", set.f1}});
  return json;
}

}  // namespace

RunFolder::RunFolder(fs::path folder, std::uint64_t run, bool overwrite)
    : folder_(std::move(folder)), run_(run), lock_(folder_, "training run") {
  std::error_code ignored;
  const bool empty = std::ranges::all_of(entries_of(folder_, ignored), is_leftover);
  if (fs::exists(folder_ / kRecordFile, ignored)) {
    read_record(overwrite);
  } else if (!empty) {
    fail(ErrorCode::invalid_argument, "{}: it is not empty, and no training run made it",
         folder_.string());
  }
  remove_leftovers(folder_);
  if (!holds_other_run_ && !finished_) write_record();
}

void RunFolder::read_record(bool overwrite) {
  const fs::path path = folder_ / kRecordFile;
  const SharedBytes file = map_file(path);
  with_place([&] { return path.string(); },
             [&] {
               const Json json = parse_json(file.view);
               const auto run = optional_member<std::string>(json, "run");
               if (!run) fail(ErrorCode::invalid_argument, "no training run made it");
               finished_ = member<bool>(json, "finished");
               holds_other_run_ = *run != to_hex(run_) || (finished_ && overwrite);
               const Json* best = find_member(json, "best");
               if (best != nullptr && !holds_other_run_) best_ = read_check(*best);
             });
  std::error_code ignored;
  const auto present = [&](std::string_view name) { return fs::exists(folder_ / name, ignored); };
  if (!present(kWeightsFile) && !present(kAdapterWeightsFile)) best_.reset();
  finished_ = finished_ && best_;
  if (finished_) check_supported(ModelFiles(folder_.string()));
  if (holds_other_run_ && !overwrite &&
      (present(kCheckpointFile) || std::ranges::any_of(kModelFiles, present))) {
    fail(ErrorCode::invalid_argument,
         "{}: it holds a run with other data or settings: choose another folder, or overwrite it",
         folder_.string());
  }
}

void RunFolder::write_record() {
  Json json = {{"format", 1}, {"run", to_hex(run_)}, {"finished", finished_}};
  if (best_) json["best"] = to_json(*best_);
  write_file(folder_ / kRecordFile,
             {json.dump(2, ' ', false, Json::error_handler_t::replace), "\n"});
}

std::size_t RunFolder::resume(Network& network) const {
  const fs::path path = folder_ / kCheckpointFile;
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return 0;
  const SharedBytes file = map_file(path);
  const CheckpointHeader current;
  CheckpointHeader header{.version = 0};
  if (file.view.size() >= sizeof header) std::memcpy(&header, file.view.data(), sizeof header);
  const std::string_view state = file.view.substr(std::min(sizeof header, file.view.size()));
  if (holds_other_run_ && header.run != run_) return 0;
  if (header.magic != current.magic || header.version != current.version || header.run != run_ ||
      header.checksum != hash_bytes(state, header.steps_done)) {
    fail(ErrorCode::bad_file, "{}: it is damaged, or from another run: delete it to start again",
         path.string());
  }
  with_place([&] { return path.string(); }, [&] { network.restore(Safetensors(state)); });
  return header.steps_done;
}

void RunFolder::save_checkpoint(const Network& network, std::size_t steps_done) {
  const std::string state = write_safetensors(network.state(true));
  const CheckpointHeader header{
      .run = run_, .steps_done = steps_done, .checksum = hash_bytes(state, steps_done)};
  write_file(folder_ / kCheckpointFile,
             {{reinterpret_cast<const char*>(&header), sizeof header}, state});
}

void RunFolder::save_best(const NamedFiles& model, const TrainingCheck& check) try {
  const auto staged = [&](std::string_view name) {
    return folder_ / fmt::format("{}.new.tmp", name);
  };
  // The old model is touched only once all of the new one is on the disk.
  for (const auto& [name, bytes] : model) write_file(staged(name), {bytes});
  const auto publish = [&](std::string_view name) {
    if (::rename(staged(name).c_str(), (folder_ / name).c_str()) != 0)
      fail_on_file("rename", staged(name));
  };
  // The first of these holds the checksum of the last, so a folder in between refuses to load.
  publish(kReaderSettingsFile);
  std::error_code ignored;
  for (const auto names : {std::span<const std::string_view>(kModelFiles), {kTokenizerFiles}}) {
    for (const std::string_view name : names) {
      if (model.contains(name)) {
        publish(name);
      } else if (holds_other_run_) {
        fs::remove(folder_ / name, ignored);
      }
    }
  }
  publish(kReaderTensorsFile);
  // A kill before this point leaves the old score, so the resumed run writes the files again.
  holds_other_run_ = false;
  best_ = check;
  write_record();
} catch (...) {
  remove_leftovers(folder_);  // They may be what filled the disk.
  throw;
}

void RunFolder::finish() {
  finished_ = true;
  write_record();
  std::error_code ignored;
  fs::remove(folder_ / kCheckpointFile, ignored);
}

}  // namespace askwell::train
