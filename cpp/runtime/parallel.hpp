#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <future>
#include <mutex>
#include <system_error>
#include <vector>

#include "runtime/cancellation.hpp"

namespace sygno {

// How many of `threads` are worth starting for a job of about this many nanoseconds.
inline int threads_for(double nanoseconds, int threads) {
  constexpr double kLeastPerThread = 150e3;  // several times the cost of starting one
  return static_cast<int>(std::max(1.0, std::min<double>(nanoseconds / kLeastPerThread, threads)));
}

// Runs body(0) ... body(tasks - 1) on the calling thread and up to `threads` - 1 others, all
// joined on return. The first exception stops the rest and is rethrown.
template <class Body>
void parallel_for(std::size_t tasks, int threads, Cancellation& cancellation, Body body) {
  std::atomic<std::size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr error;
  auto guarded = [&](auto step) {
    try {
      step();
    } catch (...) {
      std::call_once(failed, [&] { error = std::current_exception(); });
      cancellation.stop();
    }
  };
  auto work = [&] {
    guarded([&] {
      for (std::size_t task = next++; task < tasks; task = next++) {
        cancellation.check();
        body(task);
      }
    });
  };

  std::vector<std::future<void>> workers;
  try {
    while (workers.size() + 1 < std::min<std::size_t>(std::max(threads, 1), tasks)) {
      workers.push_back(std::async(std::launch::async, work));
    }
  } catch (const std::system_error&) {
    // The system has no more threads: those that started take the remaining tasks.
  }
  work();
  for (auto& worker : workers) {
    while (worker.wait_for(Cancellation::kPollInterval) == std::future_status::timeout) {
      guarded([&] { cancellation.check(); });
    }
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace sygno
