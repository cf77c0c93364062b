"""One known run, dealt into passes in random ways, always gives the same values."""

import random

from dispatch_files import CONTAINERS, dispatch, long, wide, write_pass
from support import ProgramTest

PASSES = (("A", "B"), ("C",), ("D", "E"))
# Sums of products change if any launch gets a counter, a time or a GPU of another.
FORMULAS = ("SUM(1)", "SUM(A * C)", "SUM(B * D * GPU_ID)", "SUM(C * E * Duration)")
KINDS = (("scale(float*, int)", 64), ("scale(float*, int)", 128), ("sum", 64))


def known_run(gpus_of_processes):
    """For each process, a queue of launches per GPU. Only the amount of work tells apart those that share one."""
    numbers = random.Random(1)
    return [
        [
            [
                {"gpu": gpu, "kernel": kernel, "grid": grid, "duration": numbers.randrange(1, 1000)}
                | {name: numbers.randrange(1, 10_000) for names in PASSES for name in names}
                for kernel, grid in KINDS * (3 if gpus in gpus_of_processes[:process] else 2)
            ]
            for gpu in gpus
        ]
        for process, gpus in enumerate(gpus_of_processes)
    ]


def true_values(run):
    launches = [each for process in run for queue in process for each in queue]
    products = (("A", "C", None), ("B", "D", "gpu"), ("C", "E", "duration"))
    return [len(launches), *(sum(each[a] * each[b] * each.get(c, 1) for each in launches) for a, b, c in products)]


def interleaved(queues, chance):
    turns = [index for index, queue in enumerate(queues) for _ in queue]
    chance.shuffle(turns)
    iterators = [iter(queue) for queue in queues]
    return [next(iterators[turn]) for turn in turns]


def run_again(run, number, chance):
    """The dispatches of each process in pass `number`, with new pids and Guids, and perhaps on other GPUs."""
    shift = chance.choice((0, 0, 1, 8)) if number > 0 else 0
    pids = [7] * len(run) if chance.random() < 0.3 else chance.sample(range(100, 110), len(run))
    processes = []
    for pid, queues in zip(pids, run):
        names = {"pid": pid, "guid": f"{chance.getrandbits(64):016x}"}
        launch_id = chance.randrange(2)
        processes.append([])
        for each in interleaved(queues, chance):
            counters = {name: each[name] for name in PASSES[number]}
            fields = {"grid": each["grid"], "start": 10**9 * number + 1000 * launch_id, **names, **counters}
            processes[-1].append(dispatch(launch_id, each["gpu"] + shift, each["kernel"], each["duration"], **fields))
            launch_id += chance.choice((1, 1, 3))
    chance.shuffle(processes)
    return processes


def shuffled(dispatches, chance):
    return chance.sample(dispatches, len(dispatches))


class DealtRuns(ProgramTest):
    def deal_into_folders(self, root, passes, chance, folder_name="pmc_{}/host"):
        for number, processes in enumerate(passes):
            folder = self.tmp / root / folder_name.format(number + 1)
            if chance.random() < 0.4:
                write_pass(folder, "out", interleaved(processes, chance), chance.choice(CONTAINERS))
                continue
            for prefix, process in enumerate(processes):
                name = f"{process[0]['pid']}{prefix}"
                write_pass(folder, name, shuffled(process, chance), chance.choice(CONTAINERS))

    def deal_into_named_folders(self, root, passes, chance):
        self.deal_into_folders(root, passes, chance, "run{}")

    def deal_into_a_workload(self, root, passes, chance):
        for number, processes in enumerate(passes):
            rows = shuffled(interleaved(processes, chance), chance)
            self.write(f"{root}/results_pmc_perf_{number}.csv", chance.choice((wide, long))(rows))

    def deal_into_one_file(self, root, passes, chance):
        self.write(f"{root}/pmc_perf.csv", long([each for one in passes for each in interleaved(one, chance)]))

    def deal_with_a_pass_that_names_no_process(self, root, passes, chance):
        for process in chance.choice(passes):
            for each in process:
                del each["pid"], each["guid"]
        self.deal_into_a_workload(root, passes, chance)

    def values(self, *arguments):
        formulas = [part for formula in FORMULAS for part in ("-e", formula)]
        return [float(line) for line in self.wavemeter("eval", *arguments, *formulas).stdout.split()]

    def check(self, run, deals, seeds):
        for seed in seeds:
            with self.subTest(seed=seed):
                chance = random.Random(seed)
                root = f"run_{seed}"
                deals[seed % len(deals)](root, [run_again(run, n, chance) for n in range(len(PASSES))], chance)
                self.assertEqual(self.values("-p", root), true_values(run))
                if seed % 7 == 0:
                    self.wavemeter("database", "--import", "-w", root, "--db", "results.db")
                    self.assertEqual(self.values("--db", "results.db", "-p", root), true_values(run))

    def test_processes_with_several_gpus_or_a_shared_one(self):
        deals = (
            self.deal_into_folders,
            self.deal_into_named_folders,
            self.deal_into_a_workload,
            self.deal_into_one_file,
        )
        self.check(known_run([(2, 3), (4,), (5,), (5,)]), deals, range(48))

    def test_a_pass_that_names_no_process(self):
        self.check(known_run([(2, 3), (4,), (5,)]), [self.deal_with_a_pass_that_names_no_process], range(12))
