#include "train/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <array>
#include <cstring>

#include "askwell/support/hash.hpp"
#include "support/json.hpp"

namespace askwell::train {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRecordFile = "training.json";
constexpr std::string_view kCheckpointFile = "checkpoint.akw";
constexpr std::array kOwnFiles = {kCheckpointFile,    kConfigFile,         kWeightsFile,
                                  kAdapterConfigFile, kAdapterWeightsFile, kReaderSettingsFile,
                                  kReaderTensorsFile};

/// A safetensors file follows it.
struct CheckpointHeader {
  std::array<char, 8> magic = {'A', 'K', 'W', 'T', 'R', 'N', '\r', '\n'};
  std::uint64_t version = 1;
  std::uint64_t run = 0;
  std::uint64_t steps_done = 0;
  std::uint64_t checksum = 0;  ///< Of what follows, seeded with `steps_done`.
};

const fs::path& created(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    fail(ErrorCode::io, "{}: cannot make the folder: {}", folder.string(), error.message());
  return folder;
}

/// What a kill in the middle of `write_file` leaves.
bool is_leftover(const fs::path& path) {
  const std::string name = path.stem().stem().string();
  return path.extension() == ".tmp" &&
         (name == kRecordFile || std::ranges::count(kOwnFiles, name) != 0);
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
    : folder_(std::move(folder)), run_(run), lock_(created(folder_), O_RDONLY | O_DIRECTORY) {
  if (::flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    fail(ErrorCode::io, "{}: another training run is using it", folder_.string());
  std::error_code ignored;
  bool empty = true;
  for (fs::directory_iterator entry(folder_, ignored), end; entry != end;
       entry.increment(ignored)) {
    if (!is_leftover(entry->path()) || !fs::remove(entry->path(), ignored)) empty = false;
  }
  if (fs::exists(folder_ / kRecordFile, ignored)) {
    read_record(overwrite);
  } else if (!empty) {
    fail(ErrorCode::invalid_argument, "{}: it is not empty, and no training run made it",
         folder_.string());
  }
  if (!holds_other_run_ && !finished_) write_record();
}

void RunFolder::read_record(bool overwrite) {
  const fs::path path = folder_ / kRecordFile;
  const SharedBytes file = map_file(path);
  with_place([&] { return path.string(); },
             [&] {
               const Json json = parse_json(file.view);
               holds_other_run_ = member<std::string>(json, "run") != fmt::format("{:016x}", run_);
               if (holds_other_run_) return;
               finished_ = member<bool>(json, "finished");
               if (const Json* best = find_member(json, "best")) best_ = read_check(*best);
             });
  std::error_code ignored;
  const auto present = [&](std::string_view name) { return fs::exists(folder_ / name, ignored); };
  if (!present(kReaderSettingsFile)) best_.reset();
  finished_ = finished_ && best_;
  if (holds_other_run_ && !overwrite && std::ranges::any_of(kOwnFiles, present)) {
    fail(ErrorCode::invalid_argument,
         "{}: it holds a run with other data or settings: choose another folder, or overwrite it",
         folder_.string());
  }
}

void RunFolder::write_record() {
  Json json = {{"format", 1}, {"run", fmt::format("{:016x}", run_)}, {"finished", finished_}};
  if (best_) json["best"] = to_json(*best_);
  write_file(folder_ / kRecordFile,
             {json.dump(2, ' ', false, Json::error_handler_t::replace), "\n"});
}

/// Only once this run has something to put in its place.
void RunFolder::remove_other_run() {
  if (!std::exchange(holds_other_run_, false)) return;
  std::error_code ignored;
  for (const std::string_view name : kOwnFiles) fs::remove(folder_ / name, ignored);
  for (const std::string_view name : kTokenizerFiles) fs::remove(folder_ / name, ignored);
  write_record();
}

std::size_t RunFolder::resume(Network& network) const {
  const fs::path path = folder_ / kCheckpointFile;
  std::error_code ignored;
  if (holds_other_run_ || !fs::exists(path, ignored)) return 0;
  const SharedBytes file = map_file(path);
  const CheckpointHeader current;
  CheckpointHeader header{.version = 0};
  if (file.view.size() >= sizeof header) std::memcpy(&header, file.view.data(), sizeof header);
  const std::string_view state = file.view.substr(std::min(sizeof header, file.view.size()));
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
  remove_other_run();
  write_file(folder_ / kCheckpointFile,
             {{reinterpret_cast<const char*>(&header), sizeof header}, state});
}

void RunFolder::save_best(const NamedFiles& model, const TrainingCheck& check) {
  remove_other_run();
  for (const auto& [name, bytes] : model) write_file(folder_ / name, {bytes});
  // A kill before this point leaves the old score, so the resumed run writes the files again.
  best_ = check;
  write_record();
}

void RunFolder::finish() {
  finished_ = true;
  write_record();
  std::error_code ignored;
  fs::remove(folder_ / kCheckpointFile, ignored);
}

}  // namespace askwell::train
