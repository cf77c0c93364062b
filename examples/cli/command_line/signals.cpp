#include "signals.hpp"

#include <wavemeter/core/files.hpp>

#include <csignal>

namespace cli {
namespace {

void clean_up_and_end(int number) {
  wavemeter::discard_unfinished_files();
  // Only now: a second Ctrl-C must not end the program while another thread is still cleaning up.
  static_cast<void>(std::signal(number, SIG_DFL));
  static_cast<void>(std::raise(number));
}

}  // namespace

void clean_up_on_signals() {
  struct sigaction cleaning{};
  cleaning.sa_handler = clean_up_and_end;
  sigfillset(&cleaning.sa_mask);
  for (const int number :
       {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ}) {
    // One that is ignored, as under nohup, stays so.
    struct sigaction before{};
    if (::sigaction(number, nullptr, &before) == 0 && before.sa_handler == SIG_DFL)
      ::sigaction(number, &cleaning, nullptr);
  }
}

}  // namespace cli
