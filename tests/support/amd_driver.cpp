#include <atomic>
#include <stdexcept>
#include <utility>

#include <wave64/tests/support/amd_driver.h>

namespace wave64::test {
namespace {

constexpr u32 interrupt_doorbell = 0x1f0;
constexpr u32 doorbell_enable = 1U << 30;
/// CP_HQD_PQ_CONTROL for a ring of 4 KiB, and its PRIV_STATE bit.
constexpr u32 ring_control = 9, privileged_ring = 1U << 30;

u64 allocate_pages(std::span<std::byte> memory, u64& used_bytes, u64 bytes) {
  const u64 size = (bytes + 4095) / 4096 * 4096;
  if (size > memory.size() - used_bytes) throw std::length_error("the test driver is out of memory");
  std::memset(&memory[used_bytes], 0, size);
  return std::exchange(used_bytes, used_bytes + size);
}

}  // namespace

dword_list make_pm4(u32 opcode, const dword_list& body) {
  return dword_list{3U << 30 | static_cast<u32>(body.size() - 1) << 16 | opcode << 8} + body;
}

dword_list operator+(dword_list first, const dword_list& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

amd_driver::amd_driver(pci_access access) : device(std::move(access)) {
  write(pci_access::config_region, 4, u16{6});
  u32 capability = device.read(pci_access::config_region, 0x34) & 0xfc;
  while ((device.read(pci_access::config_region, capability) & 0xff) != 5)
    capability = device.read(pci_access::config_region, capability) >> 8 & 0xfc;
  write(pci_access::config_region, capability + 4, get_low(msi_address));
  write(pci_access::config_region, capability + 12, u16{msi_data});
  write(pci_access::config_region, capability + 2, u16{1});

  const u64 page_count = device.ram.size() / 4096;
  const u64 gart_table = allocate_vram(8 * page_count);
  for (u64 page = 0; page < page_count; ++page) get_vram(gart_table + 8 * page) = page * 4096 | system_page;
  set_up_hub(0x2880, 0x28eb, gart_table);
  set_up_hub(0x1a6c0, 0x1a72b, gart_table);
  fence_ = allocate_ram(8);
  set_up_interrupts();
  set_up_kiq();
  set_up_gfx_ring();
  set_up_sdma_ring();
  set_up_hiq();
}

void amd_driver::write_register_pair(u32 index, u64 value) const {
  write_register(index, get_low(value));
  write_register(index + 1, get_high(value));
}

void amd_driver::set_up_hub(u32 context_control, u32 page_table_base, u64 gart_table) const {
  const u32 first_page = page_table_base + 32, last_page = page_table_base + 64;
  write_register_pair(page_table_base, gart_table | 1);
  write_register_pair(first_page, gart_base >> 12);
  write_register_pair(last_page, (gart_base + device.ram.size() - 1) >> 12);
  write_register(context_control, 1);
  for (u32 vmid = 1; vmid < 16; ++vmid) {
    write_register(context_control + vmid, 3 << 1 | 1);
    write_register_pair(last_page + 2 * vmid, (u64{1} << 36) - 1);
  }
}

void amd_driver::set_up_interrupts() {
  interrupt_ring_ = allocate_ram(ring_bytes);
  interrupt_write_pointer_ = allocate_ram(4);
  write_register_pair(0x1121, interrupt_ring_ >> 8);
  write_register(0x1126, get_low(interrupt_write_pointer_));
  write_register(0x1127, 1 << 28 | interrupt_doorbell);
  write_register(0x1120, 1 << 28 | 1 << 21 | 1 << 17 | 1 << 8 | 10 << 1 | 1);
}

amd_ring amd_driver::create_ring(bool counts_bytes) {
  // Skips the interrupt ring's doorbell.
  next_doorbell_ += next_doorbell_ + 2 == interrupt_doorbell ? 4 : 2;
  return {allocate_ram(ring_bytes), allocate_ram(256), next_doorbell_, counts_bytes};
}

void amd_driver::set_up_kiq() {
  kiq = create_ring();
  write_register(0x208d, 0);
  write_register(0xecaa, 0x80 | 2 << 5 | 1 << 3);
  write_register(0x2022, 2 << 2 | 1);
  write_register_pair(0x324d, (gart_base + kiq.base) >> 8);
  write_register_pair(0x3250, gart_base + kiq.pointers);
  write_register(0x3254, doorbell_enable | kiq.doorbell << 2);
  write_register(0x3256, privileged_ring | ring_control);
  write_register(0x3247, 1);
  write_register(0x2022, 0);
}

void amd_driver::set_up_hiq() {
  hiq = create_ring();
  const u64 descriptor = allocate_ram(2048);
  get_ram<u64>(descriptor + 4 * 136) = (gart_base + hiq.base) >> 8;
  get_ram(descriptor + 4 * 139) = get_low(gart_base + hiq.pointers);
  get_ram(descriptor + 4 * 140) = get_high(gart_base);
  get_ram(descriptor + 4 * 145) = privileged_ring | ring_control;
  execute(kiq, make_pm4(0xa2, {1 << 29 | 1 << 26 | 1 << 18, hiq.doorbell << 2, get_low(descriptor), get_high(gart_base),
                               get_low(hiq.pointers + 8), get_high(gart_base)}));
  execute(hiq, make_pm4(0xa0, {1 << 29 | 0xff00, 0xfcfcfcfc, 0, 0, 0, 0, 0}));
}

void amd_driver::set_up_gfx_ring() {
  gfx = create_ring();
  write_register(0x3041, ring_control);
  write_register_pair(0x3043, gart_base + gfx.pointers);
  write_register(0x3040, get_low((gart_base + gfx.base) >> 8));
  write_register(0x30b1, get_high(gart_base >> 8));
  write_register(0x3059, doorbell_enable | gfx.doorbell << 2);
  write_register(0x21b6, 0);
}

void amd_driver::set_up_sdma_ring() {
  sdma = create_ring(true);
  write_register_pair(0x12e1, (gart_base + sdma.base) >> 8);
  write_register(0x12e8, get_high(gart_base));
  write_register(0x12e9, get_low(sdma.pointers));
  write_register(0x12f2, 1 << 28);
  write_register(0x130b, sdma.doorbell << 2);
  write_register(0x12e0, 10 << 1 | 1);
}

u64 amd_driver::allocate_ram(u64 bytes) { return allocate_pages(device.ram, used_ram_, bytes); }
u64 amd_driver::allocate_vram(u64 bytes) { return allocate_pages(device.vram, used_vram_, bytes); }

u64 amd_driver::copy_to_ram(const dword_list& dwords) {
  const u64 address = allocate_ram(4 * dwords.size() + 4);
  std::ranges::copy(dwords, &get_ram(address));
  return address;
}

void amd_driver::submit(amd_ring& ring, const dword_list& dwords) const {
  for (const u32 dword : dwords) get_ram(ring.base + 4 * ring.dword_count++ % ring_bytes) = dword;
  const u64 write_index = ring.dword_count * (ring.counts_bytes ? 4 : 1);
  get_ram<u64>(ring.pointers + 8) = write_index;
  ring_doorbell(ring.doorbell, write_index);
}

void amd_driver::execute(amd_ring& ring, const dword_list& dwords) {
  const std::atomic_ref fence(get_ram<u64>(fence_));
  fence = 0;
  submit(ring, dwords + make_pm4(0xa4, {2U << 30, 0, get_low(fence_), get_high(gart_base), 100, 0}));
  device.wait_until([&] { return fence == 100; });
}

bool amd_driver::has_interrupts() const {
  return std::atomic_ref(get_ram(interrupt_write_pointer_)) != interrupt_read_offset_;
}

std::vector<interrupt_entry> amd_driver::take_interrupts() {
  std::vector<interrupt_entry> entries;
  for (; has_interrupts(); interrupt_read_offset_ = (interrupt_read_offset_ + 32) % ring_bytes) {
    const u64 entry = interrupt_ring_ + interrupt_read_offset_;
    const u32 first = get_ram(entry);
    entries.push_back({first & 0xff, first >> 8 & 0xff, first >> 16 & 0xff, first >> 24 & 0xf,
                       get_ram(entry + 12) & 0xffff, get_ram<u64>(entry + 16)});
  }
  write(pci_access::doorbell_region, 4 * interrupt_doorbell, interrupt_read_offset_);
  return entries;
}

// Processes

amd_process& amd_driver::create_process() {
  amd_process& process = processes.emplace_back(static_cast<u16>(0x8001 + processes.size()), allocate_vram(4096));
  constexpr u64 large_page = u64{1} << 54;
  for (u64 address = 0; address < device.ram.size(); address += 2 << 20)
    map_page(process, process_base + address, address | system_page | large_page, 1);
  return process;
}

void amd_driver::map_page(const amd_process& process, u64 address, u64 entry, unsigned level) {
  const auto get_entry = [&](u64 table, unsigned table_level) -> u64& {
    return get_vram(table + 8 * (address >> (12 + 9 * table_level) & 511));
  };
  u64 table = process.page_table;
  for (unsigned table_level = 3; table_level > level; --table_level) {
    if (get_entry(table, table_level) == 0) get_entry(table, table_level) = allocate_vram(4096) | 1;
    table = get_entry(table, table_level) & ~u64{1};
  }
  get_entry(table, level) = entry;
}

amd_queue& amd_driver::create_queue(amd_process& process, queue_format format) {
  amd_queue& queue = process.queues.emplace_back(create_ring(format == queue_format::sdma), allocate_ram(2048));
  const bool is_aql = format == queue_format::aql;
  const u64 read_pointer = process_base + queue.ring.pointers + (is_aql ? 128 : 0);
  queue.write_pointer = process_base + queue.ring.pointers + (is_aql ? 56 : 8);
  const u64 ring = (process_base + queue.ring.base) >> 8;
  u32* const dwords = &get_ram(queue.descriptor);
  if (format == queue_format::sdma) {
    queue.engine_selector = 3;
    std::ranges::copy(dword_list{10 << 1, get_low(ring), get_high(ring)}, dwords);
    std::ranges::copy(dword_list{get_high(read_pointer), get_low(read_pointer)}, dwords + 8);
    return queue;
  }
  std::ranges::copy(dword_list{get_low(ring), get_high(ring), 0, get_low(read_pointer), get_high(read_pointer)},
                    dwords + 136);
  dwords[145] = ring_control;
  dwords[181] = is_aql ? 1 : 0;
  return queue;
}

void amd_driver::submit(amd_queue& queue, const wave64_packet& packet) const {
  get_ram<wave64_packet>(queue.ring.base + sizeof packet * queue.packet_count % ring_bytes) = packet;
  std::atomic_ref(get_ram<u64>(queue.write_pointer - process_base)) = queue.packet_count + 1;
  ring_doorbell(queue.ring.doorbell, queue.packet_count++);
}

u64 amd_driver::create_signal(u32 event_id) {
  const u64 address = allocate_ram(sizeof(wave64_signal) + 8);
  auto& signal = get_ram<wave64_signal>(address);
  signal.value = 1;
  signal.mailbox = event_id != 0 ? process_base + address + sizeof signal : 0;
  signal.event_id = event_id;
  return address;
}

void amd_driver::send_run_list() {
  dword_list list;
  for (const amd_process& process : processes) {
    dword_list body(15);
    body[0] = process.pasid;
    body[1] = get_low(process.page_table | 1);
    list = list + make_pm4(0xa1, body);
    for (const amd_queue& queue : process.queues) {
      list = list + make_pm4(0xa2, {1 << 29 | queue.engine_selector << 26 | 1 << 4, queue.ring.doorbell << 2,
                                    get_low(queue.descriptor), get_high(gart_base), get_low(queue.write_pointer),
                                    get_high(queue.write_pointer)});
    }
  }
  // Like an oversubscribed list of KFD's, it ends with a chain to its own start.
  const u64 address = allocate_ram(4 * list.size() + 16);
  const u32 control = 1 << 23 | static_cast<u32>(list.size() + 4);
  std::ranges::copy(list + make_pm4(0xa5, {get_low(address), get_high(gart_base), control | 1 << 20}),
                    &get_ram(address));
  execute(hiq, make_pm4(0xa5, {get_low(address), get_high(gart_base), control}));
}

}  // namespace wave64::test
