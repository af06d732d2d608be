/* Who gets which notices. Delivering one takes no lock. */
#pragma once

#include <jetcl/tools.h>

#include <stdbool.h>

/* False without memory. `subscription` may be NULL. */
bool jet_subscribe(cl_notice_kind_jetcl kinds, cl_notice_callback_jetcl callback, void *user_data,
                   cl_subscription_jetcl *subscription);
/* False if there is no such subscription. */
bool jet_unsubscribe(cl_subscription_jetcl subscription);

bool jet_notice_is_wanted(cl_notice_kind_jetcl kinds);
void jet_notice_deliver(const cl_notice_jetcl *notice);
