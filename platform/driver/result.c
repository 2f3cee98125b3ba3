#include <wave64/platform/driver/driver.h>

const char* wave64_describe_result(enum wave64_result result) {
  switch (result) {
  case WAVE64_OK: return "success";
  case WAVE64_NO_DEVICE: return "the registers ID and VERSION are not those of a wave64 GPU";
  case WAVE64_NO_MEMORY: return "insufficient memory";
  case WAVE64_BAD_ARGUMENT: return "an argument of the driver call is invalid";
  case WAVE64_QUEUE_FULL: return "the queue's ring is full";
  case WAVE64_QUEUE_BUSY: return "the queue's scratch memory cannot change until its pending packets have completed";
  case WAVE64_NOT_CODE_OBJECT: return "the file is not a 64-bit ELF file for an AMD GPU";
  case WAVE64_UNSUPPORTED_VERSION: return "the file is not an AMDHSA code object of version 4, 5 or 6";
  case WAVE64_NOT_LINKED: return "the code object is not linked";
  case WAVE64_TRUNCATED_FILE: return "a header, segment or section extends past the end of the file";
  case WAVE64_IMAGE_TOO_LARGE: return "the code object's image is over the limit of 4 GiB";
  case WAVE64_BAD_SEGMENTS: return "the code object's segments overlap, are out of order or are more than 256";
  case WAVE64_BAD_SECTIONS: return "the code object's sections overlap or have an invalid index";
  case WAVE64_UNSUPPORTED_RELOCATION: return "the type of a dynamic relocation is not supported";
  case WAVE64_BAD_RELOCATION: return "a relocation is outside the image or has an invalid symbol index";
  case WAVE64_UNDEFINED_SYMBOL: return "the code object uses a symbol that it does not define";
  case WAVE64_BAD_METADATA: return "the code object's metadata is malformed";
  case WAVE64_BAD_DESCRIPTOR: return "the kernel's descriptor is missing or outside the image";
  case WAVE64_WRONG_TARGET: return "the code object's processor, sramecc or xnack setting is not the GPU's";
  case WAVE64_NO_KERNEL: return "the code object has no kernel with this name";
  case WAVE64_NOT_LOADED: return "the kernel was looked up before its code object was loaded";
  case WAVE64_NO_METADATA: return "the kernel has no metadata, so its argument layout is unknown";
  case WAVE64_MISALIGNED_ENTRY: return "the kernel's entry point is not aligned to 256 bytes";
  case WAVE64_BAD_GEOMETRY: return "dimensions is not 1, 2 or 3, or a grid or work-group size is 0";
  case WAVE64_WORKGROUP_TOO_LARGE: return "the work-group is larger than the kernel's limit";
  case WAVE64_WRONG_WORKGROUP: return "the work-group is not the kernel's reqd_work_group_size";
  case WAVE64_PARTIAL_WORKGROUP: return "the kernel requires a grid that is a multiple of the work-group";
  case WAVE64_WRONG_ARGUMENT_COUNT: return "argument_count is not the number of the kernel's parameters";
  case WAVE64_WRONG_ARGUMENT_KIND: return "an argument's kind (buffer, value or LDS) is not its parameter's";
  case WAVE64_WRONG_ARGUMENT_SIZE: return "an argument's size is not its parameter's";
  case WAVE64_UNSUPPORTED_ARGUMENT: return "the kernel has an image, sampler, pipe, queue or unknown parameter";
  case WAVE64_MISSING_SERVICE: return "the kernel lists a runtime service (printf, hostcall, heap...) that is null";
  case WAVE64_KERNARG_TOO_LARGE: return "the arguments are over the limit of 1 MiB";
  case WAVE64_BAD_KERNARG_MEMORY: return "the kernarg memory is null, too small or misaligned";
  case WAVE64_LDS_TOO_LARGE: return "the work-group needs more LDS than a compute unit has";
  case WAVE64_NO_SCRATCH: return "the queue's scratch memory is too small for one work-group";
  }
  return "an unknown result";
}
