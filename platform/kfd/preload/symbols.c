// Resolves the original definitions of interposed ROCm functions.
#include <link.h>
#include <string.h>

#include <wave64/platform/kfd/preload/preload.h>

/// If the library's file name contains `*context`, replaces that string with its path and ends the iteration.
static int complete_path(struct dl_phdr_info* library, size_t size, void* context) {
  (void)size;
  const char** const path = (const char**)context;
  const char* const file_name = strrchr(library->dlpi_name, '/');
  if (!file_name || !strstr(file_name, *path)) return 0;
  *path = library->dlpi_name;
  return 1;
}

void* find_library_symbol(const char* library_name, const char* symbol) {
  const char* path = library_name;
  void* const library = dl_iterate_phdr(complete_path, (void*)&path) ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  void* const address = dlsym(library ? library : RTLD_NEXT, symbol);
  if (library) dlclose(library);
  return address;
}
