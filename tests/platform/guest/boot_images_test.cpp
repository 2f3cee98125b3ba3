#include <wave64/platform/os/process.h>
#include <wave64/platform/qemu/guest/boot_images.h>
#include <wave64/platform/qemu/guest/kernel_image.h>
#include <wave64/platform/qemu/guest/kernel_modules.h>
#include <wave64/tests/platform/guest/fake_kernel.h>
#include <wave64/tests/platform/guest/guest_fixture.h>

namespace wave64::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::Not;

/// A kernel laid out as in an unpacked package.
class GuestBootImages : public guest_fixture {
protected:
  GuestBootImages() {
    config.kernel = create_file("boot/vmlinuz", create_fake_bzimage());
    add_module_file("modules.builtin", builtin_list);
    add_module_file("kernel/9p.ko", create_fake_module("9p"));
    add_module_file("kernel/amdgpu.ko", create_fake_module("amdgpu", "gpu-sched,overlay,drm"));
    add_module_file("kernel/gpu-sched.ko", create_fake_module("gpu_sched", "drm"));
    add_module_file("kernel/drm.ko", create_fake_module("drm"));
    add_module_file("kernel/unused.ko", create_fake_module("unused"));
  }

  std::filesystem::path add_module_file(const std::string& name, std::string_view contents) const {
    return create_file(fmt::format("lib/modules/{}/{}", fake_release, name), contents);
  }

  std::string run_cpio(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"cpio", "--quiet", "--format=newc"});
    const process_result result = run_program(arguments, {.input = qemu::create_boot_images(config).initramfs});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.errors, "");
    return result.output;
  }

  std::string extract_file(const std::string& path) const { return run_cpio({"--extract", "--to-stdout", path}); }
  std::string get_error() const {
    return get_input_error([&] { qemu::create_boot_images(config); });
  }

  const std::string builtin_list = "a/virtio_pci.ko\na/virtio_console.ko\nb/9pnet_virtio.ko\nfs/overlay.ko\n";
  qemu::guest_config config;
};

TEST_F(GuestBootImages, CpioExtractsFirmwareOfEveryAlignment) {
  config.firmware = {{"amdgpu/a.bin", "1"}, {"amdgpu/bb.bin", "\0\xff"s}, {"ccc.bin", "333"}, {"dddd.bin", ""}};
  for (const auto& [path, bytes] : config.firmware) EXPECT_EQ(extract_file("lib/firmware/" + path), bytes);
  EXPECT_THAT(run_cpio({"--list"}), HasSubstr("\nlib\nlib/firmware\nlib/firmware/amdgpu\nlib/firmware/amdgpu/a.bin\n"));
}

TEST_F(GuestBootImages, InitIsAnExecutableProgram) {
  EXPECT_THAT(run_cpio({"--list", "--verbose"}), HasSubstr(" init -> /dev/wave64/bin/modprobe\n"));
  const std::filesystem::path program = create_file("modprobe", extract_file("dev/wave64/bin/modprobe"));
  std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  EXPECT_THAT(run_program({program}).errors, HasSubstr("expected a module name"));
}

TEST_F(GuestBootImages, ArgumentsAndEnvironmentStayText) {
  set_variable("INHERITED", "$(x) 'y'");
  set_variable("OVERRIDDEN", "old");
  config.program = {"a b", "", "\"\n"};
  config.environment = {"OVERRIDDEN=new", "PATH=/opt"};
  EXPECT_EQ(extract_file("config/arguments"), "a b\0\0\"\n\0"s);
  const std::string environment = '\0' + extract_file("config/environment");
  EXPECT_THAT(environment, HasSubstr("\0INHERITED=$(x) 'y'\0"s));
  EXPECT_THAT(environment, HasSubstr("\0OVERRIDDEN=new\0"s));
  EXPECT_THAT(environment, HasSubstr("\0PATH=/dev/wave64/bin:/opt\0"s));
  EXPECT_THAT(environment, Not(HasSubstr("OVERRIDDEN=old")));
}

TEST_F(GuestBootImages, WorkingDirectoryIsNeverPrivate) {
  config.environment = {"TMPDIR=/usr/bin"};
  std::filesystem::current_path("/");
  EXPECT_EQ(extract_file("config/private_directories"), "/tmp\0/var/tmp\0/usr/bin\0"s);
  std::filesystem::current_path("/tmp");
  EXPECT_EQ(extract_file("config/private_directories"), "/var/tmp\0/usr/bin\0"s);
  std::filesystem::current_path("/proc");
  EXPECT_THAT(get_error(), HasSubstr("the working directory is /proc"));
}

TEST_F(GuestBootImages, HoldsDependenciesButNotBuiltInOrUnusedModules) {
  config.amdgpu_options = "dc=0 x=1";
  EXPECT_EQ(extract_file("config/boot_modules"), "9p\0"s);
  EXPECT_EQ(extract_file("dev/wave64/modules/amdgpu.depends"), "gpu_sched\0drm\0"s);
  EXPECT_EQ(extract_file("dev/wave64/modules/amdgpu.options"), "dc=0 x=1\0"s);
  EXPECT_EQ(extract_file("dev/wave64/modules/drm.ko"), create_fake_module("drm"));
  EXPECT_THAT(run_cpio({"--list"}), Not(HasSubstr("unused")));
}

TEST_F(GuestBootImages, UserModulesReplaceByNameOrAreAdded) {
  const std::string own_amdgpu = create_fake_module("amdgpu", "unused");
  config.modules = {create_file("extra.ko", create_fake_module("extra")), create_file("renamed.ko", own_amdgpu)};
  EXPECT_EQ(extract_file("dev/wave64/modules/amdgpu.ko"), own_amdgpu);
  EXPECT_EQ(extract_file("dev/wave64/modules/unused.ko"), create_fake_module("unused"));
  EXPECT_THAT(extract_file("config/driver_modules"), testing::StartsWith("amdgpu\0extra\0"s));
}

TEST_F(GuestBootImages, DecompressesModulesAndPrefersUpdates) {
  for (const auto& [program, extension] : {std::pair{"xz", "xz"}, std::pair{"zstd", "zst"}, std::pair{"gzip", "gz"}}) {
    const std::string module = create_fake_module("drm") + program;
    const std::filesystem::path path =
        add_module_file("updates/drm.ko."s + extension, run_program({program}, {.input = module}).output);
    EXPECT_EQ(extract_file("dev/wave64/modules/drm.ko"), module);
    std::filesystem::remove(path);
  }
}

TEST_F(GuestBootImages, BuiltInAmdgpuTakesItsOptionsFromTheCommandLine) {
  config.amdgpu_options = "dc=0  x=1";
  EXPECT_THAT(qemu::create_boot_images(config).kernel_command_line, Not(HasSubstr("amdgpu")));
  add_module_file("modules.builtin", builtin_list + "kernel/amdgpu.ko\n");
  EXPECT_THAT(qemu::create_boot_images(config).kernel_command_line, testing::EndsWith(" amdgpu.dc=0 amdgpu.x=1"));
  config.modules = {create_file("amdgpu.ko", create_fake_module("amdgpu"))};
  EXPECT_THAT(get_error(), HasSubstr("amdgpu is built into the kernel"));
}

TEST_F(GuestBootImages, FindsModulesInABuildTreeAndInTheCache) {
  config.kernel = create_file("elsewhere/boot/bzImage", create_fake_bzimage());
  EXPECT_THAT(qemu::create_boot_images(config).setup_failure_hint, HasSubstr("modules of 9.9.0-test are in none of"));

  set_variable("WAVE64_CACHE_DIR", directory / "cache");
  std::filesystem::create_directories(directory / "cache/kernels");
  std::filesystem::create_directory_symlink(directory.path(), directory / "cache/kernels/9.9");
  EXPECT_EQ(extract_file("config/boot_modules"), "9p\0"s);

  config.kernel = create_file("linux/arch/x86/boot/bzImage", create_fake_bzimage());
  create_file("linux/include/config/kernel.release", fake_release + "\n"s);
  create_file("linux/modules.builtin", builtin_list + "fs/9p.ko\n");
  create_file("linux/drivers/amdgpu.ko", create_fake_module("amdgpu"));
  EXPECT_EQ(extract_file("dev/wave64/modules/amdgpu.ko"), create_fake_module("amdgpu"));
}

TEST_F(GuestBootImages, KernelErrorsNameTheCause) {
  config.kernel = create_file("vmlinux", create_fake_module("x"));
  EXPECT_THAT(get_error(), HasSubstr("vmlinux: it is not a bzImage"));
  config.kernel = create_file("truncated", create_fake_bzimage().substr(0, 1024));
  EXPECT_THAT(get_error(), HasSubstr("truncated: the file is truncated"));
  config.kernel.clear();
  set_variable("WAVE64_CACHE_DIR", directory / "cache");
  EXPECT_THAT(get_error(), HasSubstr("`./dev kernel` fetches"));
}

TEST_F(GuestBootImages, ModuleErrorsNameTheCause) {
  const auto get_module_error = [&](const std::string& bytes) {
    config.modules = {create_file("own.ko", bytes)};
    return get_error();
  };
  EXPECT_THAT(get_module_error("text"), HasSubstr("own.ko: it is not an ELF file"));
  EXPECT_THAT(get_module_error("\xfd\x37zXZ"), HasSubstr("own.ko: xz: "));
  EXPECT_THAT(get_module_error(create_fake_module("own").substr(0, 100)), HasSubstr("truncated"));
  EXPECT_THAT(get_module_error(create_fake_module("")), HasSubstr("not a kernel module"));
  EXPECT_THAT(get_module_error(create_fake_module("own", "", "6.0")),
              HasSubstr("vermagic is for Linux 6.0; expected the guest kernel's release, 9.9.0-test"));
  EXPECT_THAT(get_module_error(create_fake_module("own", "absent")), HasSubstr("own needs the module absent"));
  EXPECT_THAT(get_module_error(create_fake_module("drm", "amdgpu")), HasSubstr("depends on itself"));
  config.modules.push_back(config.modules[0]);
  EXPECT_THAT(get_error(), HasSubstr("drm is given twice"));
}

TEST_F(GuestBootImages, KernelWithoutPvhEntryBootsAsItIs) {
  EXPECT_EQ(qemu::create_boot_images(config).kernel, create_fake_bzimage());
}

TEST_F(GuestBootImages, DebianKernelIsDecompressedAndItsAmdgpuIsUnsignedUnlessTraceable) {
  config.kernel.clear();
  EXPECT_EQ(qemu::create_boot_images(config).kernel.substr(0, 4), ELFMAG);
  EXPECT_THAT(run_cpio({"--list"}), HasSubstr("modules/gpu_sched.ko\n"));
  EXPECT_FALSE(extract_file("dev/wave64/modules/amdgpu.ko").ends_with("signature appended~\n"));
  config.keeps_amdgpu_traceable = true;
  EXPECT_TRUE(extract_file("dev/wave64/modules/amdgpu.ko").ends_with("signature appended~\n"));
}

}  // namespace
}  // namespace wave64::test
