// The memory map of wave64-soc, for C and C++. All addresses but the GPU's match QEMU's `virt` board.
#pragma once

#define WAVE64_SOC_EXIT 0x00100000U   ///< Write 0x5555 for status 0, or status << 16 | 0x3333
#define WAVE64_SOC_TIMER 0x02000000U  ///< A CLINT
#define WAVE64_SOC_PLIC 0x0c000000U
#define WAVE64_SOC_UART 0x10000000U  ///< A 16550's transmitter
#define WAVE64_SOC_GPU 0x40000000U
#define WAVE64_SOC_RAM 0x80000000U
#define WAVE64_SOC_RAM_BYTES 0x40000000U

#define WAVE64_SOC_TIMER_COMPARE 0x4000U
#define WAVE64_SOC_TIMER_TIME 0xbff8U
#define WAVE64_SOC_TIMER_TICK_NS 100U

#define WAVE64_SOC_PLIC_PRIORITY 0x0U  ///< A word for each source
#define WAVE64_SOC_PLIC_PENDING 0x1000U
#define WAVE64_SOC_PLIC_ENABLE 0x2000U
#define WAVE64_SOC_PLIC_THRESHOLD 0x200000U
#define WAVE64_SOC_PLIC_CLAIM 0x200004U
#define WAVE64_SOC_GPU_SOURCE 1U
