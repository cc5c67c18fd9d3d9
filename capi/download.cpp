#include "boundary.hpp"
#include "model/hub_files.hpp"

using namespace askwell;

void askwell_set_downloader(askwell_downloader downloader, void* context) {
  if (downloader == nullptr) return set_hub_fetcher({});
  // Two pointers fit in a std::function without an allocation, so this cannot fail.
  set_hub_fetcher([downloader, context](const HubModel& model, std::string_view file) {
    const askwell_status status =
        downloader(context, model.name.c_str(), model.revision.c_str(), std::string(file).c_str(),
                   hub_cache_directory().string().c_str());
    if (status == ASKWELL_OK) return Fetched::done;
    return status == ASKWELL_NOT_FOUND ? Fetched::no_such_file : Fetched::failed;
  });
}
