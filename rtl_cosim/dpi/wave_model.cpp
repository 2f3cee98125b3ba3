#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/dpi/stepped_wave.h>

namespace {

using wave64::cosim::stepped_wave;

/// Calls `action`, which returns whether its arguments are valid.
template <class Action>
int call_with_wave(void* wave, const Action& action) {
  return wave != nullptr && action(*static_cast<stepped_wave*>(wave)) ? 0 : 1;
}

bool has_request_dword(const stepped_wave& wave, int lane, int dword) {
  return wave.request && static_cast<unsigned>(lane) < wave64::wave_size &&
         static_cast<unsigned>(dword) < stepped_wave::max_request_dwords;
}

}  // namespace

void* wave64_wave_new(const char* target) {
  const auto machine = target == nullptr ? std::nullopt : wave64::isa::find_target(target);
  return machine ? new stepped_wave(*machine) : nullptr;
}

void wave64_wave_delete(void* wave) { delete static_cast<stepped_wave*>(wave); }

int wave64_wave_write_code(void* wave, unsigned long long address, unsigned word) {
  return call_with_wave(wave, [&](stepped_wave& self) {
    if (address % 4 == 0) self.write_code(address, word);
    return address % 4 == 0;
  });
}

int wave64_wave_load_code(void* wave, unsigned long long address, const char* path) try {
  return call_with_wave(wave, [&](stepped_wave& self) {
    if (path == nullptr || address % 4 != 0) return false;
    const std::string bytes = wave64::read_file(path, 64 << 20);
    if (bytes.size() % 4 != 0) return false;
    for (std::size_t offset = 0; offset < bytes.size(); offset += 4) {
      wave64::u32 word = 0;
      std::memcpy(&word, &bytes[offset], sizeof word);
      self.write_code(address + offset, word);
    }
    return true;
  });
} catch (const wave64::input_error&) {
  return 1;
}

int wave64_wave_set_pc(void* wave, unsigned long long pc) {
  return call_with_wave(wave, [&](stepped_wave& self) {
    if (pc % 4 == 0) self.set_pc(pc);
    return pc % 4 == 0;
  });
}

int wave64_wave_get_pc(void* wave, unsigned long long* pc) {
  return call_with_wave(wave, [&](const stepped_wave& self) {
    *pc = self.get_pc();
    return true;
  });
}

int wave64_wave_set_register(void* wave, int number, int lane, unsigned value) {
  return call_with_wave(wave, [&](stepped_wave& self) {
    return self.set_register(static_cast<unsigned>(number), static_cast<unsigned>(lane), value);
  });
}

int wave64_wave_get_register(void* wave, int number, int lane, unsigned* value) {
  return call_with_wave(wave, [&](const stepped_wave& self) {
    const auto result = self.get_register(static_cast<unsigned>(number), static_cast<unsigned>(lane));
    if (result) *value = *result;
    return result.has_value();
  });
}

int wave64_wave_step(void* wave) {
  return wave == nullptr ? WAVE64_STEP_INVALID_ARGUMENT : static_cast<stepped_wave*>(wave)->step();
}

const char* wave64_wave_get_text(void* wave) {
  return wave == nullptr ? "" : static_cast<stepped_wave*>(wave)->text.c_str();
}

int wave64_wave_get_written_register(void* wave, int index) {
  if (wave == nullptr) return -1;
  const std::vector<unsigned>& numbers = static_cast<stepped_wave*>(wave)->written_registers;
  const auto position = static_cast<std::size_t>(index);
  return position < numbers.size() ? static_cast<int>(numbers[position]) : -1;
}

int wave64_wave_get_request(void* wave, int* command, int* space, int* op, int* bytes, int* elements, int* stride,
                            unsigned long long* mask) {
  return call_with_wave(wave, [&](const stepped_wave& self) {
    if (!self.request) return false;
    const wave64::lane_request& lanes = self.request->lanes;
    *command = static_cast<int>(lanes.command);
    *space = self.request->is_scalar ? WAVE64_SCALAR : static_cast<int>(lanes.space);
    *op = static_cast<int>(lanes.atomic);
    *bytes = lanes.size;
    *elements = lanes.elements;
    *stride = lanes.element_stride;
    *mask = lanes.mask;
    return true;
  });
}

int wave64_wave_get_address(void* wave, int lane, unsigned long long* address) {
  return call_with_wave(wave, [&](const stepped_wave& self) {
    if (!has_request_dword(self, lane, 0)) return false;
    *address = self.request->lanes.addresses[static_cast<unsigned>(lane)];
    return true;
  });
}

int wave64_wave_get_write_data(void* wave, int lane, int dword, unsigned* value) {
  return call_with_wave(wave, [&](const stepped_wave& self) {
    if (!has_request_dword(self, lane, dword)) return false;
    *value = self.request->write_data[static_cast<unsigned>(dword)][static_cast<unsigned>(lane)];
    return true;
  });
}

int wave64_wave_set_read_data(void* wave, int lane, int dword, unsigned value) {
  return call_with_wave(wave, [&](stepped_wave& self) {
    if (!self.needs_data || !has_request_dword(self, lane, dword)) return false;
    self.request->read_data[static_cast<unsigned>(dword)][static_cast<unsigned>(lane)] = value;
    return true;
  });
}
