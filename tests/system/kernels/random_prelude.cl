// The types and macros of the random kernels. They need no device library, and compile for the GPU and for the host.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define VECTOR(T, n) typedef T T##n __attribute__((ext_vector_type(n)));
#define VECTORS(T) VECTOR(T, 2) VECTOR(T, 3) VECTOR(T, 4)
VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint) VECTORS(long) VECTORS(ulong)
VECTORS(half) VECTORS(float) VECTORS(double)

#ifdef __AMDGCN__
#define local_id __builtin_amdgcn_workitem_id_x()
#define group_id __builtin_amdgcn_workgroup_id_x()
#define barrier()                                         \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), \
   __builtin_amdgcn_s_barrier(), __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#else
uint host_local_id(void);
uint host_group_id(void);
void host_barrier(void);
#define local_id host_local_id()
#define group_id host_group_id()
#define barrier host_barrier
#endif

#define each(function, ...) __builtin_elementwise_##function(__VA_ARGS__)
#define convert __builtin_convertvector
#define as __builtin_astype

// A NaN's sign and payload are not defined, so they are never compared.
#define bits_of(U, x) ({ __auto_type value = (x); value != value ? (U)1 : as(value, U); })
#define truncated(T, low, high, x) ({ __auto_type value = (x); value > low && value < high ? (T)value : (T)7; })
