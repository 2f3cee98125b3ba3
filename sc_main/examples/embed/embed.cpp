// Binds the GPU to a user-defined memory, runs embed.cl through the driver, and checks its result.
// The argument is the path of the code object, which defaults to embed.hsaco next to the program.
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <wave64/models/gpu.h>
#include <wave64/platform/driver/launch.h>

struct top : sc_core::sc_module {
  // The GPU sees the memory at its bus addresses. Page tables are allocated from `next_page` upwards.
  enum : uint64_t {
    queue_address = 0x1000,
    signal_address = 0x2000,
    kernarg_address = 0x3000,
    output_address = 0x4000,
    image_address = 0x5000,
    mapped_end = 0x10000,
    memory_size = 1 << 20
  };
  uint64_t next_page = mapped_end;
  std::vector<unsigned char> bytes = std::vector<unsigned char>(memory_size);
  std::string code_file;
  bool passed = false;

  wave64::gpu<> gpu{"gpu", *wave64::gpu_named("vega64")};
  tlm_utils::simple_initiator_socket<top> cpu{"cpu"};
  tlm_utils::simple_target_socket<top> memory{"memory"};
  sc_core::sc_signal<bool> interrupt{"interrupt"}, reset{"reset"};

  using SC_CURRENT_USER_MODULE = top;
  explicit top(const sc_core::sc_module_name& name) : sc_module(name) {
    cpu.bind(gpu.registers);
    gpu.memory.bind(memory);
    gpu.interrupt.bind(interrupt);
    gpu.reset.bind(reset);
    memory.register_b_transport(this, &top::access_memory);
    SC_THREAD(run_driver);
  }

  void access_memory(tlm::tlm_generic_payload& p, sc_core::sc_time& /*delay*/) {
    if (p.get_byte_enable_ptr() != nullptr) return p.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    if (p.get_address() + p.get_data_length() > memory_size)
      return p.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (p.is_read()) std::memcpy(p.get_data_ptr(), &bytes[p.get_address()], p.get_data_length());
    if (p.is_write()) std::memcpy(&bytes[p.get_address()], p.get_data_ptr(), p.get_data_length());
    p.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  static uint32_t access_register(void* self, tlm::tlm_command command, uint32_t offset, uint32_t value) {
    tlm::tlm_generic_payload p;
    p.set_command(command);
    p.set_address(offset);
    p.set_data_ptr(reinterpret_cast<unsigned char*>(&value));
    p.set_data_length(sizeof value);
    p.set_streaming_width(sizeof value);
    sc_core::sc_time delay;
    static_cast<top*>(self)->cpu->b_transport(p, delay);
    sc_core::wait(delay);
    return value;
  }

  wave64_memory get_memory(uint64_t address) { return {&bytes[address], address}; }

  static void check(wave64_result result) {
    if (result != WAVE64_OK) SC_REPORT_ERROR("embed", wave64_describe_result(result));
  }

  void run_driver() {
    const wave64_host host{
        this, [](void* self, uint32_t offset) { return access_register(self, tlm::TLM_READ_COMMAND, offset, 0); },
        [](void* self, uint32_t offset, uint32_t value) {
          access_register(self, tlm::TLM_WRITE_COMMAND, offset, value);
        },
        [](void* self) { return static_cast<top*>(self)->next_page += 4096; },
        [](void* self, uint64_t address) -> void* { return &static_cast<top*>(self)->bytes[address]; }};
    wave64_device device;
    wave64_space space;
    wave64_queue queue;
    check(wave64_open(&device, &host));
    check(wave64_space_create(&space, &device, 0));
    check(wave64_map(&space, queue_address, queue_address, mapped_end - queue_address,
                     WAVE64_MAP_READ | WAVE64_MAP_WRITE | WAVE64_MAP_EXECUTE));
    check(wave64_queue_create(&queue, &space, 0, WAVE64_QUEUE_TYPE_AQL, get_memory(queue_address), 1024));
    wave64_signal_create(get_memory(signal_address), 1, 1);

    wave64_code code;
    wave64_kernel kernel;
    check(wave64_code_open(&code, code_file.data(), code_file.size()));
    check(wave64_code_load(&code, &device, get_memory(image_address), mapped_end - image_address));
    check(wave64_code_find_kernel(&code, "square", &kernel));

    const wave64_argument output = wave64_buffer_argument(output_address);
    wave64_launch_config config{};
    config.dimensions = 1;
    config.grid[0] = 256;
    config.workgroup[0] = 64;
    config.arguments = &output;
    config.argument_count = 1;
    config.kernarg = get_memory(kernarg_address);
    config.kernarg_capacity = output_address - kernarg_address;
    config.completion_signal = signal_address;
    check(wave64_launch(&queue, &kernel, &config));
    wait(interrupt.posedge_event());

    passed = true;
    for (uint32_t id = 0; id < 256; ++id) passed &= reinterpret_cast<uint32_t*>(&bytes[output_address])[id] == id * id;
  }
};

int sc_main(int argc, char** argv) {
  const std::string path = argc > 1 ? argv[1] : std::string(argv[0]) + ".hsaco";
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    std::cerr << "cannot read " << path << '\n';
    return 1;
  }
  top system("top");
  system.code_file.assign(std::istreambuf_iterator<char>(file), {});
  sc_core::sc_start();
  std::cout << (system.passed ? "256 squares are right after " : "FAILED after ") << sc_core::sc_time_stamp() << '\n';
  return system.passed ? 0 : 1;
}
