// One report over many profiles of one program, as CSV, with advice on stderr. Each rank reads its share.
// Usage: mpirun -n RANKS example_mpi_report PROFILE...

#include <wavemeter/catalog/summarize.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/write/csv.hpp>
#include <wavemeter/write/text.hpp>

#include <fmt/format.h>
#include <mpi.h>

#include <cstring>
#include <limits>

namespace wm = wavemeter;

void abort_with(const std::exception& fault) {
  fmt::print(stderr, "{}\n", fault.what());
  MPI_Abort(MPI_COMM_WORLD, 1);
}

// MPI reduces items of one size, so a summary travels in a slot: its length, its bytes, then spare room.

void put(const std::string& bytes, void* slot) {
  const std::uint64_t size = bytes.size();
  std::memcpy(slot, &size, sizeof size);
  bytes.copy(static_cast<char*>(slot) + sizeof size, size);
}

wm::summary take(const void* slot) {
  std::uint64_t size = 0;
  std::memcpy(&size, slot, sizeof size);
  return wm::summary::deserialize({static_cast<const char*>(slot) + sizeof size, size});
}

void merge_slots(void* earlier, void* later, int* /*count*/, MPI_Datatype* /*type*/) try {
  wm::summary both = take(earlier);
  both.merge(take(later));
  put(both.serialize(), later);
} catch (const std::exception& fault) {
  abort_with(fault);
}

/// On rank 0, the merger of what each rank passes in.
wm::summary reduce(const wm::summary& mine) {
  const std::string bytes = mine.serialize();
  // A merged summary is never longer than its parts together.
  std::uint64_t room = sizeof room + bytes.size();
  MPI_Allreduce(MPI_IN_PLACE, &room, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
  if (room > std::numeric_limits<int>::max())
    throw wm::error{"the summaries are over 2 GiB: leave out quantiles"};
  std::string sent(room, '\0');
  put(bytes, sent.data());
  std::string received = sent;

  MPI_Datatype slot{};
  MPI_Type_contiguous(static_cast<int>(room), MPI_BYTE, &slot);
  MPI_Type_commit(&slot);
  MPI_Op merge{};
  MPI_Op_create(merge_slots, /*commute=*/0, &merge);
  MPI_Reduce(sent.data(), received.data(), 1, slot, merge, 0, MPI_COMM_WORLD);
  MPI_Op_free(&merge);
  MPI_Type_free(&slot);
  return take(received.data());
}

int main(int argc, char** argv) try {
  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (argc < 2) throw wm::error{"usage: mpirun -n RANKS example_mpi_report PROFILE..."};

  wm::summary mine;
  for (int i = 1 + rank; i < argc; i += ranks) mine.merge(wm::summarize(wm::load(argv[i])));
  const wm::summary total = reduce(mine);
  if (rank == 0) fmt::print("{}", wm::to_csv(wm::to_report(total)));
  if (rank == 0) fmt::print(stderr, "{}", wm::advise(total));
  MPI_Finalize();
} catch (const std::exception& fault) {
  abort_with(fault);
}
