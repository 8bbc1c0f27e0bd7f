/* SPDX-License-Identifier: GPL-2.0-only */
/* The applications that are linked in. */
#ifndef WATCH_APPS_H
#define WATCH_APPS_H

#include "app.h"

extern struct watch_app *const __start_watch_apps[], *const __stop_watch_apps[];

#define for_each_app(app)						\
	for (struct watch_app *const *(app) = __start_watch_apps;	\
	     (app) < __stop_watch_apps; (app)++)

/* In a ring, these bits of a verdict say whose it is. They are 0 if it is the core's. */
#define VERDICT_APP_SHIFT	16
#define VERDICT_APP		(0xff << VERDICT_APP_SHIFT)

static inline u32 verdict_sign(u32 verdict, struct watch_app *const *app)
{
	return verdict | (app - __start_watch_apps + 1) << VERDICT_APP_SHIFT;
}

static inline const struct watch_app *verdict_app(u32 verdict)
{
	unsigned int number = (verdict & VERDICT_APP) >> VERDICT_APP_SHIFT;

	return number ? __start_watch_apps[number - 1] : NULL;
}

#endif /* WATCH_APPS_H */
