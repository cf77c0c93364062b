#pragma once

#include <wavemeter/read/packed/packed_table.hpp>

namespace wavemeter::detail {

/// The reader does not outlive the table.
std::unique_ptr<block_reader> open_packed(const packed_table& values, std::span<const column_id> columns,
                                          instruction_set with = best_instruction_set());

std::shared_ptr<const column_source> as_source(packed_table values);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/read/packed/packed_source.ipp>
#endif
