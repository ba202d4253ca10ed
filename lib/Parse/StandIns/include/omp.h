// The host's routines of OpenMP 4.5. Clang's own omp.h is a separate package.
#pragma once
typedef struct omp_lock_t {
  void *opaque;
} omp_lock_t;
typedef struct omp_nest_lock_t {
  void *opaque;
} omp_nest_lock_t;
typedef enum omp_sched_t {
  omp_sched_static = 1,
  omp_sched_dynamic,
  omp_sched_guided,
  omp_sched_auto
} omp_sched_t;
typedef enum omp_proc_bind_t {
  omp_proc_bind_false,
  omp_proc_bind_true,
  omp_proc_bind_master,
  omp_proc_bind_close,
  omp_proc_bind_spread
} omp_proc_bind_t;
extern "C" {
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int),
    omp_set_max_active_levels(int), omp_set_default_device(int),
    omp_set_schedule(omp_sched_t, int), omp_get_schedule(omp_sched_t *, int *),
    omp_get_place_proc_ids(int, int *), omp_get_partition_place_nums(int *);
int omp_get_num_threads(), omp_get_max_threads(), omp_get_thread_num(),
    omp_get_num_procs(), omp_in_parallel(), omp_in_final(), omp_get_dynamic(),
    omp_get_nested(), omp_get_cancellation(), omp_get_thread_limit(),
    omp_get_max_active_levels(), omp_get_level(), omp_get_active_level(),
    omp_get_ancestor_thread_num(int), omp_get_team_size(int),
    omp_get_num_places(), omp_get_place_num(), omp_get_place_num_procs(int),
    omp_get_partition_num_places(), omp_get_default_device(),
    omp_get_num_devices(), omp_get_num_teams(), omp_get_team_num(),
    omp_is_initial_device(), omp_get_initial_device(),
    omp_get_max_task_priority();
omp_proc_bind_t omp_get_proc_bind();
double omp_get_wtime(), omp_get_wtick();
void omp_init_lock(omp_lock_t *), omp_destroy_lock(omp_lock_t *),
    omp_set_lock(omp_lock_t *), omp_unset_lock(omp_lock_t *),
    omp_init_nest_lock(omp_nest_lock_t *),
    omp_destroy_nest_lock(omp_nest_lock_t *),
    omp_set_nest_lock(omp_nest_lock_t *),
    omp_unset_nest_lock(omp_nest_lock_t *);
int omp_test_lock(omp_lock_t *), omp_test_nest_lock(omp_nest_lock_t *);
}
