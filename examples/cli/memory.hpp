#pragma once

namespace cli {

/// Tunes glibc's heap and stacks for a short run. Call it before anything else.
void prepare_memory();

}  // namespace cli
