// `wave64 serve` and `wave64 guest-files`, with a vfio-user client in QEMU's role.
#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>

#include <wave64/platform/os/document.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/models/amdgpu/pci_fixture.h>
#include <wave64/tests/support/program.h>
#include <wave64/tests/support/vfio_user_client.h>

namespace wave64::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

void wait_for_condition(const std::function<bool()>& is_done) {
  for (const auto deadline = std::chrono::steady_clock::now() + 120s; !is_done(); std::this_thread::sleep_for(1ms)) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("timeout after 120 s");
  }
}

class server_process {
public:
  explicit server_process(const std::vector<std::string>& command) {
    if (posix_spawn(&pid_, command[0].c_str(), nullptr, nullptr, make_argv(command).data(), environ) != 0)
      throw std::runtime_error("cannot start " + command[0]);
  }
  server_process(const server_process&) = delete;
  server_process& operator=(const server_process&) = delete;
  ~server_process() { stop(SIGKILL); }

  /// Returns the wait status.
  int stop(int signal_number) {
    int status = 0;
    if (pid_ != 0 && kill(pid_, signal_number) == 0) waitpid(std::exchange(pid_, 0), &status, 0);
    return status;
  }

private:
  pid_t pid_ = 0;
};

/// Runs a kernel that stores 42 to VRAM.
void run_guest(const std::filesystem::path& socket_path) {
  vfio_user_client client(socket_path);
  const file_mapping ram = client.map_guest_memory(0, 4 << 20);
  const file_mapping vram = client.map_region(0);
  const file_descriptor msi = client.create_msi_eventfd();
  constexpr u64 result_offset = 1 << 20, result_address = 0x5000'0000;
  EXPECT_EQ(client.read_value<u32>(0, result_offset), 0) << "an earlier guest's data remains";
  amd_driver driver({[&](u32 region, u64 offset) { return client.read_value<u32>(region, offset); },
                     [&](u32 region, u64 offset, auto bytes) { client.write_region(region, offset, bytes); },
                     wait_for_condition, ram.get_bytes(), vram.get_bytes()});
  amd_process& process = driver.create_process();
  driver.map_page(process, result_address, result_offset | 0x61);
  amd_queue& queue = driver.create_queue(process);
  driver.send_run_list();

  const u64 code = driver.allocate_ram(4096);
  wave64_packet packet{
      .dispatch = load_bare_kernel({amd_driver::process_base + code, code, ram.get_bytes().subspan(code, 4096)},
                                   "v_mov_b32 v0, 0\nv_mov_b32 v1, 42\nglobal_store_dword v0, v1, s[4:5]\ns_endpgm",
                                   result_address)};
  packet.dispatch.completion_signal = amd_driver::process_base + driver.create_signal(5);
  driver.submit(queue, packet);
  ASSERT_EQ(wait_for_eventfd(msi, 120s), 1);
  EXPECT_THAT(driver.take_interrupts(), testing::ElementsAre(testing::FieldsAre(0x14, 181, testing::_, 8, 0x8001, 5)));
  EXPECT_EQ(driver.get_vram(result_offset), 42);

  // A kernel that is still running loses its memory when the guest disconnects.
  driver.submit(
      queue, {.barrier = {WAVE64_PACKET_BARRIER_AND, {}, {amd_driver::process_base + driver.create_signal()}, 0, 0}});
}

TEST(Serve, RunsAKernelForEachClientAndWritesItsFilesAtASignal) {
  const temporary_directory directory;
  server_process server({WAVE64_PROGRAM, "serve", "--vfio-user", directory / "gpu socket", "--stats",
                         directory / "stats", "--trace", directory / "trace"});
  wait_for_condition([&] { return std::filesystem::exists(directory / "gpu socket"); });
  run_guest(directory / "gpu socket");
  run_guest(directory / "gpu socket");
  EXPECT_EQ(WTERMSIG(server.stop(SIGTERM)), SIGTERM);
  EXPECT_FALSE(std::filesystem::exists(directory / "gpu socket"));
  EXPECT_EQ(document::from_json_file(directory / "stats").at("waves").as_unsigned(), 2);
  EXPECT_THAT(read_file(directory / "trace"), HasSubstr("RUN_LIST"));
}

TEST(GuestFiles, WritesFirmwareAndOptionsAndKeepsARealCardsFirmware) {
  const temporary_directory directory;
  for (int attempt = 0; attempt < 2; ++attempt)
    ASSERT_EQ(run_wave64({"guest-files", directory / "a root", "--gpu", "MI210"}).status, 0);
  EXPECT_THAT(read_file(directory / "a root/etc/modprobe.d/wave64.conf"),
              testing::StartsWith("options amdgpu fw_load_type=0"));
  const std::filesystem::path path = directory / "a root/lib/firmware/amdgpu/aldebaran_mec.bin";
  const std::string firmware = read_file(path);
  EXPECT_EQ(*reinterpret_cast<const u32*>(firmware.data()), firmware.size()) << "amdgpu_ucode_validate checks this";

  write_file(path, "vendor firmware");
  const process_result result = run_wave64({"guest-files", directory / "a root", "--gpu", "mi210"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, HasSubstr("aldebaran_mec.bin exists"));
  EXPECT_EQ(read_file(path), "vendor firmware");
}

TEST(Vm, RejectsWhatItDoesNotModelBeforeItBoots) {
  for (const auto& [gpu, message] :
       {std::pair("mi300x", "not modelled for gfx942"), std::pair("gfx90a:sramecc+", "sramecc+ is not modelled")}) {
    const process_result result = run_wave64({"vm", "--gpu", gpu, "--", "true"});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

}  // namespace
}  // namespace wave64::test
