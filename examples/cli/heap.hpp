#pragma once

namespace cli {

/// Asks for the heap in huge pages. Otherwise page faults take a quarter of a short run.
void prepare_heap();

}  // namespace cli
