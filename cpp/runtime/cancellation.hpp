#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <thread>
#include <utility>

namespace sygno {

// Lets a long kernel be interrupted. The thread that made it runs `poll`, which throws to
// interrupt; the other threads only watch a flag.
class Cancellation {
 public:
  // Unwinds a worker after another thread has failed.
  struct Stopped {};

  static constexpr std::chrono::milliseconds kPollInterval{50};

  explicit Cancellation(std::function<void()> poll = [] {}) : poll_(std::move(poll)) {}

  void check() {
    if (stopped_.load(std::memory_order_relaxed)) throw Stopped{};
    if (std::this_thread::get_id() != owner_ || Clock::now() < next_poll_) return;
    next_poll_ = Clock::now() + kPollInterval;
    poll_();
  }

  void stop() { stopped_ = true; }

 private:
  using Clock = std::chrono::steady_clock;

  std::function<void()> poll_;
  std::thread::id owner_ = std::this_thread::get_id();
  Clock::time_point next_poll_ = Clock::now() + kPollInterval;
  std::atomic<bool> stopped_ = false;
};

// When a search must hand in what it has. Infinite seconds never pass.
class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_(seconds) {}

  double elapsed() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
  bool passed() const { return !(elapsed() < seconds_); }

 private:
  using Clock = std::chrono::steady_clock;

  double seconds_;
  Clock::time_point start_ = Clock::now();
};

}  // namespace sygno
