#include <algorithm>
#include <set>

#include <wave64/models/isa/disassembler.h>
#include <wave64/rtl_cosim/dpi/stepped_wave.h>
#include <wave64/tlm/float_guard.h>

namespace wave64::cosim {
namespace {

constexpr unsigned scalar_register_count = 128;

/// These access the LDS besides their main request, in a way that cannot wait for data.
bool has_implicit_lds_access(const isa::instruction& decoded) {
  return decoded.memory.lds || std::ranges::any_of(decoded.sources, [](const isa::operand& source) {
           return source.kind == isa::operand_kind::scalar && source.index == isa::scalar_id::lds_direct;
         });
}

}  // namespace

stepped_wave::stepped_wave(isa::target machine)
    : options_{.machine = machine,
               .path = get_best_vector_path(),
               .accumulator_register_count =
                   static_cast<u16>(has_feature(machine, feature::matrix_instructions) ? 256 : 0)} {
  constexpr u32 keep_all_denormals = 0xf0;
  wave_->host = this;
  wave_->request = &lane_request_;
  wave_->set_exec(all_lanes);
  wave_->mode.bits = keep_all_denormals | isa::wave_mode::ieee | isa::wave_mode::dx10_clamp;
  wave_->identity.vector_registers = options_.vector_register_count;
  wave_->identity.segments.group_size = 64 << 10;
}

void stepped_wave::write_code(u64 address, u32 word) {
  code_[address] = word;
  cache_.reset();
  needs_data = false;
}

void stepped_wave::set_pc(u64 pc) {
  wave_->pc = pc;
  needs_data = false;
}

std::optional<isa::slot> stepped_wave::find_slot(unsigned number, unsigned lane) const {
  if (number < scalar_register_count && lane == 0) return static_cast<isa::slot>(number);
  const unsigned vector_count = options_.vector_register_count + options_.accumulator_register_count;
  if (number - WAVE64_VGPR0 >= vector_count || lane >= wave_size) return std::nullopt;
  return static_cast<isa::slot>(isa::slots::vector(number - WAVE64_VGPR0) + lane);
}

std::optional<u32> stepped_wave::get_register(unsigned number, unsigned lane) const {
  if (number == WAVE64_SCC && lane == 0) return wave_->scc ? 1 : 0;
  if (number == WAVE64_MODE && lane == 0) return wave_->mode.bits;
  const std::optional<isa::slot> slot = find_slot(number, lane);
  return slot ? std::optional(wave_->file[*slot]) : std::nullopt;
}

bool stepped_wave::set_register(unsigned number, unsigned lane, u32 value) {
  if (!get_register(number, lane)) return false;
  if (number == WAVE64_SCC) {
    wave_->scc = value != 0;
  } else {
    (number == WAVE64_MODE ? wave_->mode.bits : wave_->file[*find_slot(number, lane)]) = value;
  }
  return true;
}

std::vector<u32> stepped_wave::fetch_instruction() const {
  std::vector<u32> words;
  for (u64 address = wave_->pc; words.size() < 2 && code_.contains(address); address += 4)
    words.push_back(code_.at(address));
  return words;
}

wave64_step_status stepped_wave::step() {
  written_registers.clear();
  if (!needs_data) request.reset();
  const std::vector<u32> words = fetch_instruction();
  text = words.empty() ? "" : isa::disassemble(options_.machine, words).text;
  const std::optional<isa::instruction> decoded = words.empty() ? std::nullopt : isa::decode(options_.machine, words);
  if (!decoded) return WAVE64_STEP_ILLEGAL;
  if (has_implicit_lds_access(*decoded)) return WAVE64_STEP_UNSUPPORTED;

  before_step_->file = wave_->file;
  before_step_->scc = wave_->scc;
  before_step_->mode = wave_->mode;
  const wave64_step_status status = execute();
  needs_data = status == WAVE64_STEP_NEEDS_DATA;
  if (status == WAVE64_STEP_DONE) collect_written_registers(*decoded);
  return status;
}

/// A request for data is a fault to the wave, so the next step executes the instruction again.
wave64_step_status stepped_wave::execute() {
  if (!cache_ || cache_->is_full()) cache_ = std::make_shared<isa::code_cache>(options_);
  request_count_ = 0;
  wave_->pending_retry.reset();
  float_guard floats;
  const float_guard::scope model_mode(floats, true);
  cache_->run(*wave_, wave_->instructions + 1, wave_->instructions + 1);
  if (request_count_ > 1) return WAVE64_STEP_UNSUPPORTED;
  switch (wave_->event) {
  case isa::wave_event::none:
  case isa::wave_event::barrier:
  case isa::wave_event::yielded: return WAVE64_STEP_DONE;
  case isa::wave_event::ended: return WAVE64_STEP_ENDED;
  case isa::wave_event::illegal_instruction: return WAVE64_STEP_ILLEGAL;
  case isa::wave_event::memory_fault:
    return request_count_ == 1 && !needs_data ? WAVE64_STEP_NEEDS_DATA : WAVE64_STEP_UNSUPPORTED;
  default: return WAVE64_STEP_UNSUPPORTED;
  }
}

void stepped_wave::collect_written_registers(const isa::instruction& decoded) {
  std::set<unsigned> numbers;
  for (const isa::operand& operand : decoded.operands()) {
    if (operand.access == isa::direction::read) continue;
    const unsigned base =
        operand.kind == isa::operand_kind::accumulator ? WAVE64_ACCVGPR0 : (operand.has_lanes() ? WAVE64_VGPR0 : 0);
    const unsigned first = base + operand.index;
    for (unsigned dword = 0; dword < (first == WAVE64_SCC ? 1 : operand.dwords()); ++dword)
      numbers.insert(first + dword);
  }
  for (unsigned number = 0; number < WAVE64_MODE; ++number) {
    const std::optional<isa::slot> slot = find_slot(number, 0);
    const std::size_t byte_count = number < scalar_register_count ? sizeof(u32) : sizeof(lane_dwords);
    if (slot && std::memcmp(&wave_->file[*slot], &before_step_->file[*slot], byte_count) != 0) numbers.insert(number);
  }
  if (wave_->scc != before_step_->scc) numbers.insert(WAVE64_SCC);
  if (wave_->mode.bits != before_step_->mode.bits) numbers.insert(WAVE64_MODE);
  written_registers.assign(numbers.begin(), numbers.end());
}

bool stepped_wave::accept_request(const memory_request& issued, bool reads) {
  if (++request_count_ > 1) return false;
  if (!needs_data) request = issued;
  return needs_data || !reads;
}

void stepped_wave::access_lanes() {
  lane_request& lanes = lane_request_;
  lanes.failed = 0;
  memory_request issued{lanes};
  std::ranges::copy(lanes.write_data, issued.write_data.begin());
  const bool reads = lanes.command == lane_command::load || (lanes.command == lane_command::atomic && lanes.returns);
  if (!accept_request(issued, reads)) return lanes.fail(lanes.mask, lane_status::unmapped);
  std::copy_n(request->read_data.begin(), lanes.read_data.size(), lanes.read_data.begin());
}

lane_status stepped_wave::access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) {
  const auto transfer_dwords = [&](const auto& transfer) {
    for (std::size_t dword = 0; dword < bytes.size() / 4; ++dword) {
      u32 value = 0;
      std::memcpy(&value, &bytes[4 * dword], 4);
      transfer(dword, value);
      std::memcpy(&bytes[4 * dword], &value, 4);
    }
  };
  if (kind == access_kind::fetch) {
    transfer_dwords([&](std::size_t dword, u32& value) {
      value = code_.contains(address + 4 * dword) ? code_.at(address + 4 * dword) : 0;
    });
    return lane_status::ok;
  }
  if (bytes.empty()) return lane_status::ok;
  const bool reads = kind == access_kind::read;
  memory_request issued{{}, true};
  issued.lanes.command = reads ? lane_command::load : lane_command::store;
  issued.lanes.size = static_cast<u8>(bytes.size());
  issued.lanes.mask = 1;
  issued.lanes.addresses.base = address;
  transfer_dwords([&](std::size_t dword, u32& value) { issued.write_data.at(dword)[0] = value; });
  if (!accept_request(issued, reads)) return lane_status::unmapped;
  if (reads) transfer_dwords([&](std::size_t dword, u32& value) { value = request->read_data.at(dword)[0]; });
  return lane_status::ok;
}

}  // namespace wave64::cosim
