#include "run/outputs/sequence.hpp"

#include "platform/output_file.hpp"

namespace shoal::core {

namespace fs = std::filesystem;

Sequence::Sequence(FilePattern name, const Production& production)
    : name_(std::move(name)),
      production_(production),
      selection_(production.selection),
      synced_(production.first_frame),
      end_(production.first_frame) {
  OutputFile::probe(at(selection_.from(end_)));
}

void Sequence::go_on(const Resumption& resumption) const {
  if (is_there(at(selection_.from(0))) || is_there(at(selection_.from(end_)))) {
    resumption.require_match(production_.simulation.model(), name_.path());
  }
}

Claim Sequence::claim(double bytes_each) const {
  const double bytes = static_cast<double>(selection_.count_from(end_)) * bytes_each;
  double replaced = 0;
  std::error_code is_absent;
  for (std::int64_t frame = selection_.from(end_); selection_.has_frame(frame) && !is_absent;
       frame += selection_.every()) {
    const std::uintmax_t size = fs::file_size(at(frame), is_absent);
    if (!is_absent) replaced += static_cast<double>(size);
  }
  return {name_.path(), bytes, std::max(bytes - replaced, std::min(bytes, bytes_each))};
}

fs::path Sequence::next(std::int64_t frame) {
  end_ = frame + 1;
  return at(frame);
}

void Sequence::sync() {
  for (; selection_.from(synced_) < end_; synced_ = selection_.from(synced_) + 1) {
    sync_file(at(selection_.from(synced_)));
  }
}

void Sequence::for_each_so_far(
    const std::function<void(std::int64_t, const fs::path&)>& visit) const {
  for (std::int64_t frame = selection_.from(0); frame < end_; frame += selection_.every()) {
    if (selection_.has_frame(frame) && is_there(at(frame))) visit(frame, at(frame));
  }
}

void Sequence::warn_of_leftovers(Warnings& warnings) const {
  const fs::path after = at(selection_.from(end_));
  if (end_ == production_.first_frame || !is_there(after)) return;
  warnings.push_back(after.string() +
                     " is left from an earlier run, as later frames may be; remove them");
}

}  // namespace shoal::core
