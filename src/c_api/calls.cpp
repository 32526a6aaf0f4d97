#include "c_api/calls.hpp"

#include <new>
#include <stdexcept>

namespace shoal::c_api {
namespace {

thread_local std::string last_message;
/// Used when there is no memory even for a message.
thread_local const char* last_error = "";

shoal_status fail(shoal_status status, const char* function, const char* message) noexcept {
  try {
    last_message = function != nullptr ? std::string(function) + ": " + message : message;
    last_error = last_message.c_str();
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";
  }
  return status;
}

}  // namespace

ShortBuffer::ShortBuffer(std::size_t needed, std::size_t capacity)
    : InputError("the buffer has room for " + std::to_string(capacity) + ", and needs " +
                 std::to_string(needed)) {}

shoal_status report_exception(const char* function) noexcept {
  constexpr const char* kNoMemory = "out of memory; use fewer agents or smaller meshes";
  try {
    throw;
  } catch (const ShortBuffer& error) {
    return fail(SHOAL_SHORT_BUFFER, function, error.what());
  } catch (const ArgumentError& error) {
    return fail(SHOAL_BAD_INPUT, function, error.what());
  } catch (const InputError& error) {
    return fail(SHOAL_BAD_INPUT, nullptr, error.what());
  } catch (const Error& error) {
    return fail(SHOAL_FAILED, nullptr, error.what());
  } catch (const std::bad_alloc&) {
    return fail(SHOAL_OUT_OF_MEMORY, function, kNoMemory);
  } catch (const std::length_error&) {
    return fail(SHOAL_OUT_OF_MEMORY, function, kNoMemory);
  } catch (const std::exception& error) {
    return fail(SHOAL_FAILED, function, error.what());
  } catch (...) {
    return fail(SHOAL_FAILED, function, "an unknown exception was thrown");
  }
}

shoal_status return_text(const char* function, const char** out,
                         const std::function<std::string()>& make) noexcept {
  return guarded(function, [&] {
    const char*& result = required(out, "the pointer for the result");
    thread_local std::string kept;
    kept = make();
    result = kept.c_str();
  });
}

}  // namespace shoal::c_api

const char* shoal_last_error() { return shoal::c_api::last_error; }
const char* shoal_version() { return shoal::kVersion.data(); }
