AC_PREREQ([2.69])
AC_INIT([quadbatch], [2.0.0])
AC_CONFIG_SRCDIR([include/quadbatch.h])
AC_CONFIG_AUX_DIR([build-aux/generated])
AC_CONFIG_MACRO_DIRS([build-aux/generated])
AC_CONFIG_HEADERS([config.h:build-aux/generated/config.h.in])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])
AC_REQUIRE_AUX_FILE([tap-driver.sh])

AC_PROG_CC
: "${ARFLAGS=cr} ${AR_FLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT([pic-only])

AC_CHECK_TYPE([unsigned __int128], [],
  [AC_MSG_ERROR([128-bit integers are needed; use GCC or Clang (packages gcc, clang) for a 64-bit target])])
AC_SEARCH_LIBS([atan], [m])
AC_SEARCH_LIBS([pthread_create], [pthread], [],
  [AC_MSG_ERROR([POSIX threads are missing; install the package libc6-dev])])

AC_CHECK_HEADER([yaml.h], [AC_CHECK_LIB([yaml], [yaml_parser_parse], [YAML_LIBS=-lyaml])])
AS_IF([test -z "$YAML_LIBS"],
  [AC_MSG_ERROR([libyaml is missing; install the package libyaml-dev (Debian, Ubuntu) or libyaml-devel (Fedora)])])
AC_SUBST([YAML_LIBS])

AC_CHECK_HEADER([CUnit/Basic.h], [AC_CHECK_LIB([cunit], [CU_basic_run_tests], [CUNIT_LIBS=-lcunit])])
AS_IF([test -z "$CUNIT_LIBS"],
  [MISSING_HEADERS=CUnit/Basic.h
   AC_MSG_WARN([CUnit is missing, so `make check' will fail; install the package libcunit1-dev (Debian, Ubuntu) or CUnit-devel (Fedora)])])
AC_SUBST([CUNIT_LIBS])
AM_CONDITIONAL([HAVE_CUNIT], [test -n "$CUNIT_LIBS"])

# These are loaded when they are first used, so only their headers are needed here. The arguments
# are a name, a header, a package, what it is for, and optionally a test of the header's version.
AC_SEARCH_LIBS([dlopen], [dl])
AC_DEFUN([OPTIONAL_LIBRARY], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [build without $4])])
  AS_IF([test "$with_$1" != no],
    [AC_CHECK_HEADER([$2],
      [AC_DEFINE(AS_TR_CPP([HAVE_$1]), [1], [For $4.])
       LIBRARIES_FOUND="$LIBRARIES_FOUND $1"],
      [AS_IF([test "$with_$1" = yes], [AC_MSG_ERROR([$2 is missing or too old; install the package $3])])
       AC_MSG_WARN([building without $4; for that, install the package $3])
       MISSING_HEADERS="$MISSING_HEADERS $2"], [$5])])])
OPTIONAL_LIBRARY([yajl], [yajl/yajl_parse.h], [libyajl-dev], [JSON and GeoJSON input])
OPTIONAL_LIBRARY([isal], [isa-l/igzip_lib.h], [libisal-dev], [gzip])
OPTIONAL_LIBRARY([zstd], [zstd.h], [libzstd-dev], [zstd])
OPTIONAL_LIBRARY([geos], [geos_c.h], [libgeos-dev (3.10 or later)], [dissolve], [[
#include <geos_c.h>
#if GEOS_VERSION_MAJOR * 100 + GEOS_VERSION_MINOR < 310
#error GEOSCoordSeq_copyFromArrays came with GEOS 3.10
#endif]])
AC_SUBST([LIBRARIES_FOUND])
AC_SUBST([MISSING_HEADERS])

AC_ARG_ENABLE([simd],
  [AS_HELP_STRING([--disable-simd], [build only the portable kernel])], [], [enable_simd=yes])
AC_MSG_CHECKING([whether to build the AVX2 kernel])
have_avx2=no
AS_IF([test "$enable_simd" != no],
  [AC_LINK_IFELSE([AC_LANG_PROGRAM([[
#include <immintrin.h>
__attribute__((target("avx2"))) static long long first(void)
{
    return _mm_cvtsi128_si64(_mm256_castsi256_si128(_mm256_set1_epi8(1)));
}]], [[return __builtin_cpu_supports("avx2") && first();]])], [have_avx2=yes])])
AC_MSG_RESULT([$have_avx2])
AS_IF([test "$have_avx2" = yes], [AC_DEFINE([HAVE_AVX2_KERNEL], [1], [If that kernel is built.])])
AM_CONDITIONAL([HAVE_AVX2], [test "$have_avx2" = yes])

AC_MSG_CHECKING([whether to build the NEON kernel])
have_neon=no
AS_IF([test "$enable_simd" != no],
  [AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[
#if !defined __AARCH64EL__ || !defined __ARM_NEON
#error not little-endian 64-bit Arm with NEON
#endif
#include <arm_neon.h>]], [[return vmaxvq_u8(vdupq_n_u8(0));]])], [have_neon=yes])])
AC_MSG_RESULT([$have_neon])
AS_IF([test "$have_neon" = yes], [AC_DEFINE([HAVE_NEON_KERNEL], [1], [If that kernel is built.])])
AM_CONDITIONAL([HAVE_NEON], [test "$have_neon" = yes])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make compiler warnings errors, as CI does])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_VAR([RUNNER], [a command that runs the built programs in tests, such as qemu-aarch64])

AC_CONFIG_FILES([Makefile quadbatch.pc:build-aux/quadbatch.pc.in])
AC_OUTPUT
