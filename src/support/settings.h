/* The environment variables that JetCL reads. A set-user-ID or set-group-ID program sees none of them. */
#pragma once

/*
 * As X(id, name, kind, default, meaning). A variable that is unset or empty has its default. TEXT is taken as
 * it is, and a SWITCH is also off if it is 0.
 */
#define JET_SETTINGS(X)                                                                                      \
    X(WIDTH, "JETCL_WIDTH", TEXT, NULL, "How many work-items run at once in SIMD lanes")                     \
    X(PLAN, "JETCL_PLAN", TEXT, NULL, "How every kernel is vectorized")                                      \
    X(TIERS, "JETCL_TIERS", TEXT, NULL, "Whether launches start on quick code")                              \
    X(TUNE, "JETCL_TUNE", SWITCH, "1", "Whether hot kernels try other plans")                                \
    X(CPU, "JETCL_CPU", TEXT, NULL, "The CPU that kernels are compiled for")                                 \
    X(THREADS, "JETCL_THREADS", TEXT, NULL, "The number of compute units")                                   \
    X(TIME_LIMIT, "JETCL_TIME_LIMIT", SWITCH, NULL, "The seconds that a kernel may run")                     \
    X(CACHE, "JETCL_CACHE", SWITCH, "1", "Whether the disk cache is used")                                   \
    X(LLVM_SPIRV, "JETCL_LLVM_SPIRV", TEXT, NULL, "The path of the SPIR-V translator")                       \
    X(LOG, "JETCL_LOG", SWITCH, NULL, "Prints each refused call with its reason")                            \
    X(BUILD_OPTIONS, "JETCL_BUILD_OPTIONS", TEXT, NULL, "Added to every build")                              \
    X(DEVICE, "JETCL_DEVICE", TEXT, NULL, "The device's type and limits")                                    \
    X(EXPLAIN, "JETCL_EXPLAIN", SWITCH, NULL, "Prints each kernel's report; as JSON if it is json")          \
    X(CHECK, "JETCL_CHECK", SWITCH, NULL, "Checked mode")                                                    \
    X(CHECK_KINDS, "JETCL_CHECK_KINDS", TEXT, NULL, "The kinds of check")                                    \
    X(CHECK_SUPPRESS, "JETCL_CHECK_SUPPRESS", TEXT, NULL, "The faults that checked mode passes over")        \
    X(CHECK_JOURNAL, "JETCL_CHECK_JOURNAL", TEXT, NULL, "The journal of this build's jetcl check")           \
    X(CHECK_LOG, "JETCL_CHECK_LOG", TEXT, NULL, "A file to which checked mode appends its reports")          \
    X(PERF, "JETCL_PERF", SWITCH, NULL, "Names kernels for perf")                                            \
    X(TRACE, "JETCL_TRACE", TEXT, NULL, "A file for a timeline")                                             \
    X(GRAPH, "JETCL_GRAPH", TEXT, NULL, "A file for command buffers as DOT")                                 \
    X(PROFILE_TABLE, "JETCL_PROFILE_TABLE", TEXT, NULL, "The table of this build's jetcl profile")           \
    X(CACHE_HOME, "XDG_CACHE_HOME", TEXT, NULL, "Holds the disk cache")                                      \
    X(HOME, "HOME", TEXT, NULL, "Holds the disk cache if XDG_CACHE_HOME is no absolute path")                \
    X(PATH, "PATH", TEXT, NULL, "Searched for the SPIR-V translator")                                        \
    X(LIBRARY_PATH, "LD_LIBRARY_PATH", TEXT, NULL, "Gains the tarball's ICD loader if there is no other")    \
    X(TEMPORARY_FOLDER, "TMPDIR", TEXT, "/tmp", "Where jetcl check collects reports")                        \
    X(VENDORS, "OCL_ICD_VENDORS", TEXT, NULL, "Where the ICD loader finds platforms")                        \
    X(SYCL_ALLOWED, "SYCL_DEVICE_ALLOWLIST", TEXT, NULL, "The devices that DPC++ shows")                     \
    X(SYCL_SELECTOR, "ONEAPI_DEVICE_SELECTOR", TEXT, NULL, "The devices that DPC++ may choose")              \
    X(CHIP_BACK_END, "CHIP_BE", TEXT, NULL, "The interface that chipStar uses")                              \
    X(CHIP_DEVICE, "CHIP_DEVICE_TYPE", TEXT, NULL, "The type of device that chipStar chooses")               \
    X(CHIP_CACHE, "CHIP_MODULE_CACHE_DIR", TEXT, NULL, "Where chipStar keeps program binaries")

#define JET_SETTING_ID(id, name, kind, fallback, meaning) JET_SETTING_##id,
enum jet_setting {
    JET_SETTINGS(JET_SETTING_ID)
};

const char *jet_setting_name(enum jet_setting setting);
/* Its value now; NULL if it has none or is off. */
const char *jet_setting(enum jet_setting setting);
