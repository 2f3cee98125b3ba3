// Tests of the HSAIL-style initiator, and of the memory model through it.
#include <wave64/tests/models/timing/initiator_fixture.h>

namespace wave64::test {
namespace {

using enum memory_order;
using enum memory_scope;

class AnyStyle : public testing::TestWithParam<timing_style> {
protected:
  AnyStyle() { fixture.core.port.memory.bind(memory.socket); }

  test_memory memory{"memory", initiator_fixture::memory_bytes};
  initiator_fixture fixture{"initiators", create_timing(GetParam())};
  hsail::initiator& wave = fixture.first;
};

TEST_P(AnyStyle, AFlatAddressAliasesItsSegmentAddress) {
  wave.segments.spill_offset = 64;
  wave.segments.kernarg_base = 0x1000;
  wave.segments.readonly_base = 0x2000;
  memory.set<u64>(0x1008, 105);
  memory.set<u64>(0x2008, 106);
  simulate([&] {
    using enum hsail::segment;
    u64 value = 100;
    for (const hsail::segment address_segment : {global, group, private_, spill}) {
      wave.store({.segment = address_segment, .address = 8, .size = 8}, ++value);
    }
    value = 100;
    for (const hsail::segment address_segment : {global, group, private_, spill, kernarg, readonly}) {
      EXPECT_EQ(wave.load({.segment = address_segment, .address = 8, .size = 8}).values[0], ++value);
      EXPECT_EQ(wave.load({.segment = flat, .address = wave.address_of(address_segment, 8), .size = 8}).values[0],
                value);
    }
    EXPECT_EQ(wave.load({.segment = private_, .address = 8, .lanes = 2}).values[1], 0)
        << "the private segment is per lane";
    EXPECT_EQ(fixture.second.load({.segment = group, .address = 8}).values[0], 0)
        << "the group segment is per compute unit";
  });
}

TEST_P(AnyStyle, CollidingAtomicsApplyInLaneOrder) {
  simulate([&] {
    using enum hsail::segment;
    const std::vector<std::pair<hsail::segment, u64>> locations{
        {global, 64}, {group, 64}, {flat, 128}, {flat, wave.address_of(group, 128)}};
    for (const auto& [address_segment, address] : locations) {
      const hsail::operation all_lanes_access{address_segment, address, acquire_release, agent, 4, all_lanes};
      const hsail::result old = wave.atomic(all_lanes_access, atomic_op::add, 3);
      for (unsigned lane = 0; lane < wave_size; ++lane) EXPECT_EQ(old.values[lane], 3 * lane);
      EXPECT_EQ(wave.load({address_segment, address}).values[0], 3 * wave_size);
    }
  });
}

TEST_P(AnyStyle, PrivateDataMayBeUnalignedOrChangedByAFlatAtomic) {
  simulate([&] {
    using enum hsail::segment;
    wave.store({private_, 3}, 0x44332211);
    EXPECT_EQ(wave.atomic({flat, wave.address_of(private_, 4)}, atomic_op::add, 1).values[0], 0x443322);
    EXPECT_EQ(wave.load({private_, 3}).values[0], 0x44332311);
  });
}

TEST_P(AnyStyle, FailuresAreReportedPerLane) {
  simulate([&] {
    const hsail::result loaded = wave.load({.address = initiator_fixture::memory_bytes - 8, .lanes = 15, .stride = 4});
    EXPECT_EQ(loaded.failed, 12);
    EXPECT_EQ(loaded.status, lane_status::bus_error);
    EXPECT_EQ(wave.atomic(make_dword_access(2), atomic_op::add, 1).status, lane_status::misaligned);
    wave.store(make_dword_access(initiator_fixture::memory_bytes, relaxed, system), 1);
    EXPECT_EQ(wave.drain(), lane_status::bus_error);
    EXPECT_EQ(wave.drain(), lane_status::ok);
  });
}

TEST_P(AnyStyle, OperationsThatHsailForbidsAreRejected) {
  EXPECT_THROW(wave.store({hsail::segment::kernarg}, 1), std::invalid_argument);
  EXPECT_THROW(wave.atomic({hsail::segment::spill}, atomic_op::add, 1), std::invalid_argument);
  EXPECT_THROW(wave.load(make_dword_access(0, release)), std::invalid_argument);
  EXPECT_THROW(wave.store(make_dword_access(0, acquire), 1), std::invalid_argument);
  EXPECT_THROW(wave.load({.size = 3}), std::invalid_argument);
}

INSTANTIATE_TEST_SUITE_P(Timed, AnyStyle, testing::Values(timing_style::loose, timing_style::approximate),
                         [](const auto& param_info) {
                           return param_info.param == timing_style::loose ? "loosely" : "approximately";
                         });

/// Retains every payload, with a copy of the request as received.
class acquiring_atomic_unit final : public atomic_unit {
public:
  std::vector<std::pair<::tlm::tlm_generic_payload*, lane_request>> retained;

  explicit acquiring_atomic_unit(const sc_core::sc_module_name& name) : atomic_unit(name) {}

  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) override {
    payload.acquire();
    retained.emplace_back(&payload, lanes_in(payload));
    lanes_in(payload).read_data[0].fill(5);
    end_request(payload);
  }
};

TEST(AtomicUnit, MayRetainItsPayloads) {
  std::vector<acquiring_atomic_unit*> units;
  const auto create_unit = [&](const char* name, atomic_unit_kind /*kind*/) {
    auto unit = std::make_unique<acquiring_atomic_unit>(name);
    units.push_back(unit.get());
    return unit;
  };
  test_memory memory("memory", 4096);
  shader_core core("core", {.make_atomic_unit = create_unit}, 1, clock_domain(1000), make_approximate_timing());
  hsail::initiator wave("wave", timing_style::approximate);
  core.port.memory.bind(memory.socket);
  wave.socket.bind(core.add_lane_port(0));
  wave.segments.group_base = 512;
  simulate([&] {
    for (const hsail::segment segment : {hsail::segment::global, hsail::segment::group}) {
      EXPECT_EQ(wave.atomic({.segment = segment, .lanes = 3, .stride = 64}, atomic_op::add, 1).values[1], 5);
    }
  });
  ASSERT_EQ(units.size(), 2);
  for (const acquiring_atomic_unit* unit : units) {
    EXPECT_FALSE(unit->retained.empty());
    for (const auto& [payload, original] : unit->retained) {
      EXPECT_EQ(lanes_in(*payload).mask, original.mask);
      EXPECT_EQ(lanes_in(*payload).addresses[0], original.addresses[0]);
    }
  }
}

/// Each test counts the weak outcomes of many iterations under random delays.
class InitiatorLitmus : public testing::TestWithParam<isa::target> {
protected:
  InitiatorLitmus() { fixture.core.port.memory.bind(memory.socket); }

  /// Passes two unused word addresses to each iteration.
  unsigned count_weak_outcomes(const std::function<bool(u64 x, u64 y)>& is_weak) {
    unsigned weak_count = 0;
    for (unsigned iteration = 0; iteration < 200; ++iteration, next_address_ += 256) {
      weak_count += is_weak(next_address_, next_address_ + 128) ? 1 : 0;
      a.drain();
      b.drain();
    }
    return weak_count;
  }

  /// The flag is always accessed at agent scope. Only the scopes of the fences vary.
  unsigned run_message_passing(std::optional<memory_scope> release_scope, std::optional<memory_scope> acquire_scope) {
    return count_weak_outcomes([&](u64 data, u64 flag) {
      b.load(make_dword_access(data));
      initiator_fixture::run_concurrently(
          [&] {
            a.store(make_dword_access(data), 1);
            if (release_scope) a.fence(release, *release_scope);
            a.store(make_dword_access(flag, relaxed, agent), 1);
          },
          [&] {
            while (b.load(make_dword_access(flag, relaxed, agent)).values[0] == 0) continue;
            if (acquire_scope) b.fence(acquire, *acquire_scope);
            observed_ = b.load(make_dword_access(data)).values[0];
          });
      return observed_ == 0;
    });
  }

  unsigned run_store_buffering(bool fenced) {
    return count_weak_outcomes([&](u64 x, u64 y) {
      observed_ = 0;
      const auto run_thread = [&](hsail::initiator& wave, u64 store_address, u64 load_address) {
        wave.store(make_dword_access(store_address, relaxed, agent), 1);
        if (fenced) wave.fence(acquire_release, agent);
        const u64 value = wave.load(make_dword_access(load_address, relaxed, agent)).values[0];
        observed_ += value;
      };
      initiator_fixture::run_concurrently([&] { run_thread(a, x, y); }, [&] { run_thread(b, y, x); });
      return observed_ == 0;
    });
  }

  unsigned run_spin_lock(memory_scope scope) {
    return count_weak_outcomes([&](u64 counter, u64 lock) {
      u64 entry_count = 0;
      bool has_lost_update = false;
      const auto run_thread = [&](hsail::initiator& wave) {
        for (unsigned n = 0; n < 2; ++n) {
          while (wave.atomic(make_dword_access(lock, acquire, scope), atomic_op::compare_swap, 1, 0).values[0] != 0)
            continue;
          const u64 value = wave.load(make_dword_access(counter)).values[0];
          has_lost_update |= value != entry_count++;
          wave.store(make_dword_access(counter), value + 1);
          wave.atomic(make_dword_access(lock, release, scope), atomic_op::swap, 0);
        }
      };
      initiator_fixture::run_concurrently([&] { run_thread(a); }, [&] { run_thread(b); });
      return has_lost_update;
    });
  }

  test_memory memory{"memory", initiator_fixture::memory_bytes};
  initiator_fixture fixture{"initiators", make_approximate_timing(GetParam(), 7), GetParam()};
  hsail::initiator& a = fixture.first;
  hsail::initiator& b = fixture.second;

private:
  u64 next_address_ = 0;
  u64 observed_ = 0;
};

TEST_P(InitiatorLitmus, MessagePassingNeedsBothFencesAtAgentScope) {
  simulate([&] {
    EXPECT_EQ(run_message_passing(agent, agent), 0);
    EXPECT_EQ(run_message_passing(system, system), 0);
    EXPECT_GT(run_message_passing({}, agent), 0);
    EXPECT_GT(run_message_passing(agent, {}), 0);
    EXPECT_GT(run_message_passing(work_group, work_group), 0);
  });
}

TEST_P(InitiatorLitmus, StoreBufferingNeedsAFence) {
  simulate([&] {
    EXPECT_EQ(run_store_buffering(true), 0);
    EXPECT_GT(run_store_buffering(false), 0);
  });
}

TEST_P(InitiatorLitmus, ASpinLockNeedsAgentScope) {
  simulate([&] {
    EXPECT_EQ(run_spin_lock(agent), 0);
    EXPECT_GT(run_spin_lock(work_group), 0);
  });
}

TEST_P(InitiatorLitmus, ReadsOfOneWordFollowCoherenceOrder) {
  simulate([&] {
    const auto has_reordered_reads = [&](u64 x, u64 /*y*/) {
      std::vector<u64> observed;
      initiator_fixture::run_concurrently(
          [&] {
            for (u64 n = 1; n <= 8; ++n, sc_core::wait(500, sc_core::SC_NS))
              a.store(make_dword_access(x, relaxed, agent), n);
          },
          [&] {
            for (unsigned n = 0; n < 8; ++n) {
              observed.push_back(b.load(make_dword_access(x, relaxed, n % 3 == 2 ? agent : wavefront)).values[0]);
            }
          });
      return !std::ranges::is_sorted(observed);
    };
    EXPECT_EQ(count_weak_outcomes(has_reordered_reads), 0);
  });
}

INSTANTIATE_TEST_SUITE_P(On, InitiatorLitmus, testing::Values(isa::target::gfx900, isa::target::gfx942),
                         [](const auto& param_info) { return std::string(isa::to_string(param_info.param)); });

}  // namespace
}  // namespace wave64::test
