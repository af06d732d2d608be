/* What DPC++ and chipStar need in their environment in order to choose JetCL. */
#include "cli/cli.h"
#include "support/arith.h"

#include <fnmatch.h>
#include <stdbool.h>

static const struct {
    enum jet_setting setting;
    const char *value;
} needs[] = {
    /* Otherwise DPC++ hides every CPU device but Intel's. */
    {JET_SETTING_SYCL_ALLOWED, "BackendName:opencl"},
    {JET_SETTING_CHIP_BACK_END, "opencl"},
    {JET_SETTING_CHIP_DEVICE, "cpu"},
    /* Empty turns it off. JetCL has its own, and a binary from a plain run has no lines for jetcl check. */
    {JET_SETTING_CHIP_CACHE, ""},
};

void jet_cli_prepare_stacks(void)
{
    for (size_t i = 0; i < JET_COUNT(needs); i++)
        if (!jet_setting(needs[i].setting))
            jet_cli_set(needs[i].setting, needs[i].value);
}

/* `pattern` is as the shell's, with extended forms. A setting that is not set passes. */
static bool fits(enum jet_setting setting, const char *pattern)
{
    const char *value = jet_setting(setting);
    return !value || fnmatch(pattern, value, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

const char *jet_cli_obstacle_to_sycl(void)
{
    if (!fits(JET_SETTING_SYCL_ALLOWED, "*@(opencl|JetCL|DeviceType:cpu)*"))
        return "SYCL_DEVICE_ALLOWLIST does not list JetCL";
    if (!fits(JET_SETTING_SYCL_SELECTOR, "?(*;)@(opencl|[*]):*([!;])@(cpu|[*0-9])*"))
        return "ONEAPI_DEVICE_SELECTOR selects no CPU device of OpenCL";
    return NULL;
}

const char *jet_cli_obstacle_to_hip(void)
{
    if (!fits(JET_SETTING_CHIP_BACK_END, "opencl"))
        return "CHIP_BE is not opencl";
    return fits(JET_SETTING_CHIP_DEVICE, "cpu") ? NULL : "CHIP_DEVICE_TYPE is not cpu";
}
