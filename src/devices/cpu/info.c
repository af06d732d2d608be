#include "devices/cpu/info.h"

#include "abi/launch_facts.h"
#include "abi/sub_group_size.h"
#include "devices/cpu/cpu_limits.h"
#include "devices/cpu/pose.h"
#include "devices/cpu/printf.h"
#include "devices/cpu/system_files.h"
#include "formats/bounds.h"
#include "support/arith.h"
#include "support/host_cpu.h"
#include "support/storage.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>

static void identify(struct jet_device_info *info)
{
    enum {
        INTEL = 0x8086,
        AMD = 0x1022,
    };
    static unsigned brand[3 * 4 + 1];
    for (unsigned i = 0; i < 3; i++)
        __cpuid(0x80000002 + i, brand[4 * i], brand[4 * i + 1], brand[4 * i + 2], brand[4 * i + 3]);
    char *name = (char *)brand;
    for (size_t length = strlen(name); length > 0 && name[length - 1] == ' '; length--)
        name[length - 1] = '\0';
    info->name = name + strspn(name, " ");
    info->vendor_id = strstr(name, "AMD") ? AMD : INTEL;
}
#else
static void identify(struct jet_device_info *info)
{
    enum {
        ARM = 0x13b5,
    };
    info->name = "AArch64 CPU";
    info->vendor_id = ARM;
}
#endif

static cl_uint read_clock_frequency(void)
{
    uint64_t kilohertz = jet_read_system_number("/sys/devices/system/cpu/cpu0/cpufreq", "cpuinfo_max_freq");
    if (kilohertz != UINT64_MAX)
        return kilohertz / 1000;

    /* Virtual machines have no frequency driver. */
    char text[512];
    const char *line =
        jet_read_system_text("/proc", "cpuinfo", text, sizeof text) ? strstr(text, "cpu MHz") : NULL;
    return line ? strtoul(line + strcspn(line, "0123456789"), NULL, 10) : 0;
}

/* The C library knows no cache sizes on some CPUs. */
static size_t configured_size(int name, size_t if_unknown)
{
    long size = sysconf(name);
    return size > 0 ? (size_t)size : if_unknown;
}

static void describe_memory(struct jet_device_info *info)
{
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    info->global_memory_size = jet_min(installed, jet_memory_limit());
    info->max_allocation_size = jet_round_up(info->global_memory_size / 2, 1 << 20);
    info->cache_size =
        configured_size(_SC_LEVEL3_CACHE_SIZE, configured_size(_SC_LEVEL2_CACHE_SIZE, 1 << 20));
    info->cache_line_size = configured_size(_SC_LEVEL1_DCACHE_LINESIZE, 64);
    info->base_address_align_bits = JET_STORAGE_ALIGNMENT * CHAR_BIT;
    info->shares_host_memory = CL_TRUE;
    info->svm_capabilities = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
                             CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS;
    info->local_memory_type = CL_GLOBAL;
    info->local_memory_size = 4 << 20;
    /* Constant memory is global memory here, so nothing enforces these two. */
    info->max_constant_buffer_size = jet_min(info->max_allocation_size, 64 << 20);
    info->max_constant_args = 64;
    info->max_parameter_size = 4096;
    info->max_global_variable_size = JET_MAX_VARIABLE_MIB << 20;
    info->printf_buffer_size = JET_PRINTF_LIMIT;
}

static void describe_arithmetic(struct jet_device_info *info)
{
    /* Work-items fill the SIMD lanes, so scalar code is best. Programs such as hashcat choose vector code by
     * the native widths of int and long. */
    info->preferred_widths = (struct jet_vector_widths){
        .of_char = 1, .of_short = 1, .of_int = 1, .of_long = 1, .of_half = 1, .of_float = 1, .of_double = 1};
    info->native_widths = (struct jet_vector_widths){
        .of_char = jet_min(jet_cpu_register_size(), 16),
        .of_short = jet_min(jet_cpu_register_size() / sizeof(cl_short), 16),
        .of_int = 1,
        .of_long = 1,
        .of_half = jet_cpu_register_size() / sizeof(cl_float),
        .of_float = jet_cpu_register_size() / sizeof(cl_float),
        .of_double = jet_cpu_register_size() / sizeof(cl_double),
    };
    info->preferred_group_multiple = jet_cpu_register_size() / sizeof(cl_float);

    const cl_device_fp_config ieee = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_FMA | CL_FP_ROUND_TO_NEAREST |
                                     CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
    info->half_config = ieee;
    info->single_config = ieee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    info->double_config = ieee;
    info->atomic_memory_capabilities = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                       CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                                       CL_DEVICE_ATOMIC_SCOPE_DEVICE | CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES;
    info->atomic_fence_capabilities = info->atomic_memory_capabilities | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
}

void jet_cpu_describe(struct jet_device_info *info, cl_uint compute_units)
{
    static const size_t sub_group_sizes[] = {JET_SUB_GROUP_SIZES};
    *info = (struct jet_device_info){
        .type = CL_DEVICE_TYPE_CPU,
        /* Programs that see a maker's name here assume that maker's runtime. */
        .vendor = "JetCL",
        .read_clock_frequency = read_clock_frequency,
        .compute_units = compute_units,
        .max_group_size = JET_MAX_GROUP_SIZE,
        .max_group_sizes = {JET_MAX_GROUP_SIZE, JET_MAX_GROUP_SIZE, JET_MAX_GROUP_SIZE},
        .max_sub_groups = JET_MAX_GROUP_SIZE / JET_MIN_SUB_GROUP_SIZE,
        .sub_group_sizes = sub_group_sizes,
        .sub_group_sizes_size = sizeof sub_group_sizes,
        .execution_capabilities = CL_EXEC_KERNEL | CL_EXEC_NATIVE_KERNEL,
        .images =
            {
                .supported = CL_TRUE,
                /* With more, a texel's place in its slice would not fit in an int. */
                .max_2d_width = 1 << 15,
                .max_2d_height = 1 << 15,
                .max_3d_width = 2048,
                .max_3d_height = 2048,
                .max_3d_depth = 2048,
                .max_buffer_pixels = 1 << 27,
                .max_array_size = 2048,
                .pitch_alignment = 1,
                .base_address_alignment = 1,
                .max_read_args = 128,
                .max_write_args = 128,
                .max_read_write_args = 128,
                .max_samplers = 32,
            },
    };
    identify(info);
    describe_memory(info);
    describe_arithmetic(info);
    jet_cpu_pose(info);
}
