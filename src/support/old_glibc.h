/*
 * What JetCL uses of glibc that 2.28 lacks. Meson puts this before every C file when glibc is before 2.34,
 * so it brings in no other names.
 */
#pragma once

#include <features.h>

#if !__GLIBC_PREREQ(2, 30)
int jet_thread_id(void);
#define gettid jet_thread_id
#endif

#if !__GLIBC_PREREQ(2, 32)
#define __libc_single_threaded 0
#define strerrordesc_np(error) strerror(error)
#define sigdescr_np(signal) (sys_siglist[signal])
#endif

#if !__GLIBC_PREREQ(2, 34)
int jet_spawn_close_from(void *actions, int first);
#define posix_spawn_file_actions_addclosefrom_np jet_spawn_close_from
#endif
