"""A synthetic profile that is small enough to work out by hand: its L2 hit rate is `hits` percent."""

SYSTEM = "gpu_arch,gpu_model,cu_per_gpu,se_per_gpu,max_sclk,hostname\ngfx90a,MI210,104,8,1700,node1\n"
HEADER = "Dispatch_ID,Kernel_Name,GPU_ID,Grid_Size,Workgroup_Size,Start_Timestamp,End_Timestamp"


def write_profile(folder, hits=75, dispatches=4, kernels=("scale", "add"), more_counters=0):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sysinfo.csv").write_text(SYSTEM)
    lines = [HEADER + ",SQ_WAVES,TCC_HIT_sum,TCC_MISS_sum" + "".join(f",EXTRA{i}" for i in range(more_counters))]
    extra = ",123456789" * more_counters
    for i in range(dispatches):
        times = f"{1000 * i + 1},{1000 * i + 101 + i % len(kernels)}"
        lines.append(f'{2 * i},"{kernels[i % len(kernels)]}",0,4096,256,{times},64,{hits},{100 - hits}{extra}')
    (folder / "pmc_perf.csv").write_text("\n".join(lines) + "\n")
    return folder
