#pragma once

namespace cli {

/// Makes Ctrl-C, SIGTERM and the like remove half-written files before they end the program as usual.
void clean_up_on_signals();

}  // namespace cli
