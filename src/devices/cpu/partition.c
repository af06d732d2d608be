#include "devices/cpu/partition.h"

#include "devices/cpu/cpu_device.h"
#include "support/arith.h"
#include "support/library.h"
#include "support/lock.h"

#include <hwloc.h>

static const struct {
    cl_device_affinity_domain domain;
    hwloc_obj_type_t type;
} domain_types[] = {
    {CL_DEVICE_AFFINITY_DOMAIN_NUMA, HWLOC_OBJ_NUMANODE},
    {CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, HWLOC_OBJ_L4CACHE},
    {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, HWLOC_OBJ_L3CACHE},
    {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, HWLOC_OBJ_L2CACHE},
    {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, HWLOC_OBJ_L1CACHE},
};

/* For each kind of domain and each CPU: the number of the domain that it is in, from 1; 0 if there is none.
 */
static uint16_t domain_of_cpu[JET_COUNT(domain_types)][CPU_SETSIZE];

static struct jet_library hwloc = {.file = "libhwloc.so.15"};

/* Sets a local variable to one of hwloc's functions. */
#define LOAD(name) __typeof__(hwloc_##name) *name = jet_library_find(&hwloc, "hwloc_" #name)

/* hwloc takes milliseconds to start, so it is loaded only now. */
static bool read_topology(void)
{
    LOAD(topology_init);
    if (!topology_init)
        return false;
    LOAD(topology_set_flags);
    LOAD(topology_load);
    LOAD(topology_destroy);
    LOAD(get_type_depth);
    LOAD(get_obj_by_depth);
    LOAD(bitmap_next);

    hwloc_topology_t topology;
    if (topology_init(&topology) != 0)
        return false;
    topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING);
    bool loaded = topology_load(topology) == 0;
    for (size_t kind = 0; loaded && kind < JET_COUNT(domain_types); kind++) {
        int depth = get_type_depth(topology, domain_types[kind].type);
        for (hwloc_obj_t object = get_obj_by_depth(topology, depth, 0); object; object = object->next_cousin)
            for (int cpu = -1; (cpu = bitmap_next(object->cpuset, cpu)) >= 0 && cpu < CPU_SETSIZE;)
                domain_of_cpu[kind][cpu] = object->logical_index + 1;
    }
    topology_destroy(topology);
    return loaded;
}

/* A failure may be a passing shortage, so the next call tries again. */
static bool knows_domains(void)
{
    static struct jet_long_lock lock;
    static atomic_bool is_known;
    jet_long_lock(&lock);
    is_known = is_known || read_topology();
    jet_long_unlock(&lock);
    return is_known;
}

/* Moves the CPUs that share a domain with the first one from `rest` to `part`. False if none is left. */
static bool take_domain(size_t kind, cpu_set_t *rest, cpu_set_t *part)
{
    CPU_ZERO(part);
    uint16_t domain = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (!CPU_ISSET(cpu, rest))
            continue;
        if (domain == 0)
            domain = domain_of_cpu[kind][cpu];
        if (domain != 0 && domain == domain_of_cpu[kind][cpu]) {
            CPU_CLR(cpu, rest);
            CPU_SET(cpu, part);
        }
    }
    return domain != 0;
}

static const cpu_set_t *cpus_of(cl_device_id device)
{
    return &((const struct jet_cpu_device *)device)->cpus;
}

cl_device_affinity_domain jet_cpu_affinity_domains(cl_device_id device)
{
    if (!knows_domains())
        return 0;

    cl_device_affinity_domain domains = 0;
    for (size_t kind = 0; kind < JET_COUNT(domain_types); kind++) {
        cpu_set_t rest = *cpus_of(device);
        cpu_set_t part;
        cl_uint count = 0;
        while (take_domain(kind, &rest, &part))
            count++;
        if (count > 1 && count <= device->info.compute_units)
            domains |= domain_types[kind].domain;
    }
    return domains;
}

static cl_int add_part(cl_device_id device, const cpu_set_t *cpus, cl_uint compute_units, cl_device_id *parts,
                       cl_uint *part_count)
{
    parts[*part_count] = jet_cpu_sub_device_create(device, cpus, compute_units);
    if (!parts[*part_count])
        return CL_OUT_OF_HOST_MEMORY;
    ++*part_count;
    return CL_SUCCESS;
}

static cl_int split_by_domain(cl_device_id device, cl_device_affinity_domain domain, cl_device_id *parts,
                              cl_uint *part_count)
{
    size_t kind = 0;
    while (domain_types[kind].domain != domain)
        kind++;
    cpu_set_t rest = *cpus_of(device);
    cpu_set_t part;
    cl_int error = CL_SUCCESS;
    while (error == CL_SUCCESS && take_domain(kind, &rest, &part)) {
        size_t share = (size_t)device->info.compute_units * CPU_COUNT(&part) / CPU_COUNT(cpus_of(device));
        error = add_part(device, &part, jet_max(share, 1), parts, part_count);
    }
    return error;
}

/* The CPUs that serve some compute units. Under a CPU quota there are more CPUs than units. */
static cpu_set_t cpus_of_units(cl_device_id device, size_t first_unit, size_t unit_count)
{
    const cpu_set_t *all = cpus_of(device);
    size_t first = first_unit * CPU_COUNT(all) / device->info.compute_units;
    size_t end = jet_divide_up((first_unit + unit_count) * CPU_COUNT(all), device->info.compute_units);
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (size_t cpu = 0, rank = 0; cpu < CPU_SETSIZE && rank < end; cpu++)
        if (CPU_ISSET(cpu, all) && rank++ >= first)
            CPU_SET(cpu, &cpus);
    return cpus;
}

cl_int jet_cpu_partition(cl_device_id device, const struct jet_partition *plan, cl_device_id *parts,
                         cl_uint *part_count)
{
    *part_count = 0;
    if (plan->domain)
        return split_by_domain(device, plan->domain, parts, part_count);

    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0, first_unit = 0; i < plan->part_count && error == CL_SUCCESS; i++) {
        cpu_set_t cpus = cpus_of_units(device, first_unit, plan->part_sizes[i]);
        error = add_part(device, &cpus, plan->part_sizes[i], parts, part_count);
        first_unit += plan->part_sizes[i];
    }
    return error;
}
