"""Checks the L2 unit against the reference model from cocotb. docs/reference-models.md has the command that runs it."""

import argparse
import ctypes
import os
import random
from pathlib import Path
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

TOP_MODULE = "wave64_l2_atomic_unit"
REQUEST_COUNT = 2000
WORD_COUNT = 4
FIRST_PACKED_OP = 23
OP_COUNT = 25


class ReferenceModel:
    """The functions of reference_model.h that this bench needs. Its memory starts as zeros."""

    def __init__(self, library_path: str) -> None:
        self._library = ctypes.CDLL(library_path)
        self._library.wave64_ref_new.restype = ctypes.c_void_p
        self._handle = ctypes.c_void_p(self._library.wave64_ref_new())

    def apply_atomic(self, op: int, size: int, denormals: int, address: int, data: int, second: int) -> int:
        """Applies one lane, and returns the old value."""
        old = ctypes.c_uint64()
        operands = map(ctypes.c_uint64, (address, data, second))
        if self._library.wave64_ref_atomic(self._handle, op, size, denormals, *operands, ctypes.byref(old)) != 0:
            raise ValueError(f"the model rejects op {op} of {size} bytes at {address:#x}")
        return old.value


async def serve_memory(dut: Any) -> None:
    """A memory that is always ready, and has a latency of one cycle."""
    words = [0] * WORD_COUNT
    while True:
        await RisingEdge(dut.clk)
        dut.mem_rdata_valid.value = dut.mem_rd_valid.value
        if dut.mem_rd_valid.value:
            dut.mem_rdata.value = words[int(dut.mem_rd_addr.value) // 8]
        if dut.mem_wr_valid.value:
            index = int(dut.mem_wr_addr.value) // 8
            mask = (0, 0xFFFFFFFF, 0xFFFFFFFF << 32, 2**64 - 1)[int(dut.mem_wr_strobe.value)]
            words[index] = words[index] & ~mask | int(dut.mem_wr_data.value) & mask


async def send_request(dut: Any, **fields: int) -> int:
    """Sends a beat of one lane, and returns the value in its response."""
    for name, value in fields.items():
        dut[f"req_{name}"].value = value
    dut.req_valid.value = 1
    await RisingEdge(dut.clk)
    while not dut.req_ready.value:
        await RisingEdge(dut.clk)
    dut.req_valid.value = 0
    while not dut.rsp_valid.value:
        await RisingEdge(dut.clk)
    return int(dut.rsp_data.value[63:0])


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def compare_random_atomics(dut: Any) -> None:
    model = ReferenceModel(os.environ["WAVE64_DPI_LIBRARY"])
    Clock(dut.clk, 10, unit="ns").start()
    for name in ("req_mask", "req_return", "rsp_ready", "mem_rd_ready", "mem_wr_ready"):
        dut[name].value = 1
    for name in ("rst_n", "req_valid", "req_tag", "mem_rdata_valid"):
        dut[name].value = 0
    await ClockCycles(dut.clk, 2)
    dut.rst_n.value = 1
    cocotb.start_soon(serve_memory(dut))

    for _ in range(REQUEST_COUNT):
        op, denormals = random.randrange(OP_COUNT), random.randrange(4)
        size = 4 if op >= FIRST_PACKED_OP else random.choice((4, 8))
        address = random.randrange(0, 8 * WORD_COUNT, size)
        data, second = random.getrandbits(64), random.getrandbits(64)
        expected = model.apply_atomic(op, size, denormals, address, data, second)
        actual = await send_request(
            dut, op=op, wide=size // 8, denormals=denormals, addr=address, data=data, second=second
        )
        assert actual == expected, f"op {op} at {address:#x} returned {actual:#x}; expected {expected:#x}"


def run_bench() -> int:
    """Builds the RTL with Verilator, runs the test, and returns the exit status."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libwave64_dpi.so")
    parser.add_argument("build_directory", type=Path)
    parser.add_argument("sources", type=Path, nargs="+", help="the RTL, with its package first")
    arguments = parser.parse_args()
    runner = get_runner("verilator")
    runner.build(
        sources=arguments.sources,
        hdl_toplevel=TOP_MODULE,
        build_dir=arguments.build_directory,
        timescale=("1ns", "1ns"),
    )
    results = runner.test(
        test_module=Path(__file__).stem,
        hdl_toplevel=TOP_MODULE,
        seed=1,
        extra_env={"WAVE64_DPI_LIBRARY": str(arguments.library.resolve())},
    )
    test_count, failure_count = get_results(results)
    return 0 if test_count > 0 and failure_count == 0 else 1


if __name__ == "__main__":
    raise SystemExit(run_bench())
