#pragma once

#include <mutex>

#include "askwell/eval/data_statistics.hpp"
#include "studio/request.hpp"
#include "studio/store/database.hpp"

namespace askwell::studio {

/// All that people have answered, as a whole.
class DataSet {
 public:
  explicit DataSet(Database& database) : database_(database) {}

  Record describe(const Request& request);
  Response export_file(const Request& request);
  Response back_up(const Request& request);

 private:
  Database& database_;
  std::mutex mutex_;
  DataStatistics statistics_;  ///< Answers are only added, so their count says if it is current.
};

}  // namespace askwell::studio
