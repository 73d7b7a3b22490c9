/* What ISO C, POSIX and the GNU C library export. A program's own function of such a name would
 * replace the library's for every caller. Only names with an underscore can be generated. */
#include "ir/c_names.h"

#include "support/text.h"

#include <string.h>

/* Every name that starts with one of these words belongs to the library. */
static const char families[] =
    "aio argp argz clnt envz fmaximum fminimum fts fts64 inet inet6 pmap posix pthread stdc svc "
    "svcerr xdr xdrrec";

static const struct {
    const char *suffix, *stems;
} names[] = {
    {"",
     "aligned_alloc arc4random_buf arc4random_uniform arch_prctl at_quick_exit atomic_flag_clear "
     "atomic_flag_clear_explicit atomic_flag_test_and_set atomic_flag_test_and_set_explicit "
     "atomic_signal_fence atomic_thread_fence authdes_create authdes_getucred authdes_pk_create "
     "authnone_create authunix_create authunix_create_default backtrace_symbols "
     "backtrace_symbols_fd bind_textdomain_codeset bsd_signal call_once canonicalize_file_name "
     "cbc_crypt clntraw_create clnttcp_create clntudp_bufcreate clntudp_create clntunix_create "
     "clock_adjtime clock_getcpuclockid clock_getres clock_gettime clock_nanosleep clock_settime "
     "close_range cnd_broadcast cnd_destroy cnd_init cnd_signal cnd_timedwait cnd_wait "
     "copy_file_range create_module delete_module des_setparity dl_iterate_phdr dn_comp "
     "dn_expand dn_skipname ecb_crypt epoll_create epoll_create1 epoll_ctl epoll_pwait "
     "epoll_pwait2 epoll_wait error_at_line error_message_count error_one_per_line "
     "error_print_progname ether_aton ether_hostton ether_line ether_ntoa ether_ntohost "
     "eventfd_read eventfd_write explicit_bzero fanotify_init fanotify_mark free_aligned_sized "
     "free_sized gai_cancel gai_error gai_strerror gai_suspend get_avphys_pages "
     "get_current_dir_name get_kernel_syms get_myaddress get_nprocs get_nprocs_conf "
     "get_phys_pages getaddrinfo_a getdate_err getopt_long getopt_long_only glob_pattern_p "
     "gnu_dev_major gnu_dev_makedev gnu_dev_minor gnu_get_libc_release gnu_get_libc_version "
     "group_member h_errlist h_nerr iconv_close iconv_open if_freenameindex if_indextoname "
     "if_nameindex if_nametoindex in6addr_any in6addr_loopback init_module inotify_add_watch "
     "inotify_init inotify_init1 inotify_rm_watch iruserok_af key_decryptsession "
     "key_decryptsession_pk key_encryptsession key_encryptsession_pk key_gendes key_get_conv "
     "key_secretkey_is_set key_setnet key_setsecret lio_listio lio_listio64 login_tty "
     "malloc_info malloc_stats malloc_trim malloc_usable_size mcheck_check_all mcheck_pedantic "
     "memfd_create memset_explicit modify_ldt mount_setattr move_mount mq_close mq_getattr "
     "mq_notify mq_open mq_receive mq_send mq_setattr mq_timedreceive mq_timedsend mq_unlink "
     "mtx_destroy mtx_init mtx_lock mtx_timedlock mtx_trylock mtx_unlock name_to_handle_at "
     "nl_langinfo"},
    {"",
     "ns_name_compress ns_name_ntop ns_name_pack ns_name_pton ns_name_skip ns_name_uncompress "
     "ns_name_unpack ntp_adjtime ntp_gettime ntp_gettimex obstack_alloc_failed_handler "
     "obstack_exit_failure obstack_free obstack_printf obstack_vprintf on_exit open_by_handle_at "
     "open_memstream open_tree open_wmemstream parse_printf_format pidfd_getfd pidfd_getpid "
     "pidfd_open pidfd_send_signal pidfd_spawn pidfd_spawnp pivot_root pkey_alloc pkey_free "
     "pkey_get pkey_mprotect pkey_set printf_size printf_size_info process_madvise "
     "process_mrelease process_vm_readv process_vm_writev program_invocation_name "
     "program_invocation_short_name query_module quick_exit rcmd_af re_comp re_compile_fastmap "
     "re_compile_pattern re_exec re_match re_match_2 re_max_failures re_search re_search_2 "
     "re_set_registers re_set_syntax re_syntax_options register_printf_function "
     "register_printf_modifier register_printf_specifier register_printf_type remap_file_pages "
     "res_dnok res_hnok res_mailok res_mkquery res_nmkquery res_nquery res_nquerydomain "
     "res_nsearch res_nsend res_ownok res_query res_querydomain res_search res_send rexec_af "
     "rpc_createerr rresvport_af ruserok_af sched_get_priority_max sched_get_priority_min "
     "sched_getaffinity sched_getattr sched_getcpu sched_getparam sched_getscheduler "
     "sched_rr_get_interval sched_setaffinity sched_setattr sched_setparam sched_setscheduler "
     "sched_yield secure_getenv sem_clockwait sem_close sem_destroy sem_getvalue sem_init "
     "sem_open sem_post sem_timedwait sem_trywait sem_unlink sem_wait shm_open shm_unlink "
     "sigabbrev_np sigdescr_np strerrordesc_np strerrorname_np svcauthdes_stats svcfd_create "
     "svcraw_create svctcp_create svcudp_bufcreate svcudp_create svcudp_enablecache "
     "svcunix_create svcunixfd_create sync_file_range sys_errlist sys_nerr sys_sigabbrev "
     "sys_siglist sysv_signal thrd_create thrd_current thrd_detach thrd_equal thrd_exit "
     "thrd_join thrd_sleep thrd_yield timer_create timer_delete timer_getoverrun timer_gettime "
     "timer_settime timerfd_create timerfd_gettime timerfd_settime timespec_get timespec_getres "
     "tr_break tss_create tss_delete tss_get tss_set xdrmem_create xdrstdio_create xprt_register "
     "xprt_unregister"},
    {"_r",
     "asctime ctime drand48 ecvt erand48 ether_aton ether_ntoa fcvt fgetgrent fgetpwent "
     "fgetsgent fgetspent getaliasbyname getaliasent getdate getgrent getgrgid getgrnam "
     "gethostbyaddr gethostbyname2 gethostbyname gethostent getlogin getmntent getnetbyaddr "
     "getnetbyname getnetent getnetgrent getprotobyname getprotobynumber getprotoent getpwent "
     "getpwnam getpwuid getrpcbyname getrpcbynumber getrpcent getservbyname getservbyport "
     "getservent getsgent getsgnam getspent getspnam getutent getutid getutline gmtime hcreate "
     "hdestroy hsearch initstate jrand48 lcong48 lgamma lgammaf128 lgammaf32 lgammaf32x "
     "lgammaf64 lgammaf64x lgammaf lgammal localtime lrand48 mrand48 nrand48 ptsname qecvt qfcvt "
     "qsort rand random readdir64 readdir seed48 setstate sgetsgent sgetspent srand48 srandom "
     "strerror strtok tmpnam ttyname twalk"},
    {"_l",
     "isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper "
     "iswalnum iswalpha iswblank iswcntrl iswctype iswdigit iswgraph iswlower iswprint iswpunct "
     "iswspace iswupper iswxdigit isxdigit nl_langinfo strcasecmp strcoll strerror strfmon "
     "strftime strncasecmp strptime strtod strtof128 strtof32 strtof32x strtof64 strtof64x "
     "strtof strtol strtold strtoll strtoul strtoull strxfrm tolower toupper towctrans towlower "
     "towupper wcscasecmp wcscoll wcsftime wcsncasecmp wcstod wcstof128 wcstof32 wcstof32x "
     "wcstof64 wcstof64x wcstof wcstol wcstold wcstoll wcstoul wcstoull wcsxfrm wctrans wctype"},
    {"_unlocked",
     "clearerr feof ferror fflush fgetc fgets fgetwc fgetws fileno fputc fputs fputwc fputws "
     "fread fwrite getc getchar getwc getwchar putc putchar putwc putwchar"},
};

bool is_in_c_library(Arena *arena, const char *name) {
    if (is_one_of(arena_string(arena, name, strcspn(name, "_")), families)) return true;
    size_t length = strlen(name);
    for (int i = 0; i < COUNT_OF(names); i++) {
        size_t suffix = strlen(names[i].suffix);
        if (length > suffix && equal(name + length - suffix, names[i].suffix) &&
            is_one_of(arena_string(arena, name, length - suffix), names[i].stems))
            return true;
    }
    return false;
}
