<?xml version="1.0" encoding="UTF-8"?>
<!-- Printed by `wave64 registers`. -->
<ipxact:component xmlns:ipxact="http://www.accellera.org/XMLSchema/IPXACT/1685-2014">
  <ipxact:vendor>wave64</ipxact:vendor>
  <ipxact:library>models</ipxact:library>
  <ipxact:name>gpu</ipxact:name>
  <ipxact:version>1</ipxact:version>
  <ipxact:busInterfaces>
    <ipxact:busInterface>
      <ipxact:name>registers</ipxact:name>
      <ipxact:description>The register map</ipxact:description>
      <ipxact:busType vendor="wave64" library="interfaces" name="tlm2" version="1.0"/>
      <ipxact:abstractionTypes>
        <ipxact:abstractionType>
          <ipxact:abstractionRef vendor="wave64" library="interfaces" name="tlm2_systemc" version="1.0"/>
          <ipxact:portMaps>
            <ipxact:portMap>
              <ipxact:logicalPort>
                <ipxact:name>SOCKET</ipxact:name>
              </ipxact:logicalPort>
              <ipxact:physicalPort>
                <ipxact:name>registers</ipxact:name>
              </ipxact:physicalPort>
            </ipxact:portMap>
          </ipxact:portMaps>
        </ipxact:abstractionType>
      </ipxact:abstractionTypes>
      <ipxact:slave>
        <ipxact:memoryMapRef memoryMapRef="register_map"/>
      </ipxact:slave>
    </ipxact:busInterface>
    <ipxact:busInterface>
      <ipxact:name>memory</ipxact:name>
      <ipxact:description>All accesses to page tables, queues, code and data</ipxact:description>
      <ipxact:busType vendor="wave64" library="interfaces" name="tlm2" version="1.0"/>
      <ipxact:abstractionTypes>
        <ipxact:abstractionType>
          <ipxact:abstractionRef vendor="wave64" library="interfaces" name="tlm2_systemc" version="1.0"/>
          <ipxact:portMaps>
            <ipxact:portMap>
              <ipxact:logicalPort>
                <ipxact:name>SOCKET</ipxact:name>
              </ipxact:logicalPort>
              <ipxact:physicalPort>
                <ipxact:name>memory</ipxact:name>
              </ipxact:physicalPort>
            </ipxact:portMap>
          </ipxact:portMaps>
        </ipxact:abstractionType>
      </ipxact:abstractionTypes>
      <ipxact:master>
        <ipxact:addressSpaceRef addressSpaceRef="bus"/>
      </ipxact:master>
    </ipxact:busInterface>
    <ipxact:busInterface>
      <ipxact:name>interrupt</ipxact:name>
      <ipxact:description>Level-sensitive, active high</ipxact:description>
      <ipxact:busType vendor="wave64" library="interfaces" name="signal" version="1.0"/>
      <ipxact:abstractionTypes>
        <ipxact:abstractionType>
          <ipxact:abstractionRef vendor="wave64" library="interfaces" name="signal_systemc" version="1.0"/>
          <ipxact:portMaps>
            <ipxact:portMap>
              <ipxact:logicalPort>
                <ipxact:name>LEVEL</ipxact:name>
              </ipxact:logicalPort>
              <ipxact:physicalPort>
                <ipxact:name>interrupt</ipxact:name>
              </ipxact:physicalPort>
            </ipxact:portMap>
          </ipxact:portMaps>
        </ipxact:abstractionType>
      </ipxact:abstractionTypes>
      <ipxact:master>
      </ipxact:master>
    </ipxact:busInterface>
    <ipxact:busInterface>
      <ipxact:name>reset</ipxact:name>
      <ipxact:description>Active high</ipxact:description>
      <ipxact:busType vendor="wave64" library="interfaces" name="signal" version="1.0"/>
      <ipxact:abstractionTypes>
        <ipxact:abstractionType>
          <ipxact:abstractionRef vendor="wave64" library="interfaces" name="signal_systemc" version="1.0"/>
          <ipxact:portMaps>
            <ipxact:portMap>
              <ipxact:logicalPort>
                <ipxact:name>LEVEL</ipxact:name>
              </ipxact:logicalPort>
              <ipxact:physicalPort>
                <ipxact:name>reset</ipxact:name>
              </ipxact:physicalPort>
            </ipxact:portMap>
          </ipxact:portMaps>
        </ipxact:abstractionType>
      </ipxact:abstractionTypes>
      <ipxact:slave>
      </ipxact:slave>
    </ipxact:busInterface>
  </ipxact:busInterfaces>
  <ipxact:addressSpaces>
    <ipxact:addressSpace>
      <ipxact:name>bus</ipxact:name>
      <ipxact:range>281474976710656</ipxact:range>
      <ipxact:width>32</ipxact:width>
    </ipxact:addressSpace>
  </ipxact:addressSpaces>
  <ipxact:memoryMaps>
    <ipxact:memoryMap>
      <ipxact:name>register_map</ipxact:name>
      <ipxact:addressBlock>
        <ipxact:name>control</ipxact:name>
        <ipxact:baseAddress>'h0</ipxact:baseAddress>
        <ipxact:range>'h4000</ipxact:range>
        <ipxact:width>32</ipxact:width>
        <ipxact:usage>register</ipxact:usage>
        <ipxact:register>
          <ipxact:name>ID</ipxact:name>
          <ipxact:description>0x34365657, the ASCII string WV64 in little-endian byte order</ipxact:description>
          <ipxact:addressOffset>'h0</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>VERSION</ipxact:name>
          <ipxact:description>The version of this register map: 1</ipxact:description>
          <ipxact:addressOffset>'h4</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>TARGET</ipxact:name>
          <ipxact:description>The instruction set: 0x90a for gfx90a</ipxact:description>
          <ipxact:addressOffset>'h8</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>CAPABILITIES</ipxact:name>
          <ipxact:description>Hardware configuration</ipxact:description>
          <ipxact:addressOffset>'hc</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>COMPUTE_UNITS</ipxact:name>
            <ipxact:description>Number of compute units</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>12</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>WAVES_PER_SIMD</ipxact:name>
            <ipxact:description>Wave slots in each of a compute unit's four SIMDs</ipxact:description>
            <ipxact:bitOffset>12</ipxact:bitOffset>
            <ipxact:bitWidth>4</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>QUEUES</ipxact:name>
            <ipxact:description>Number of queues</ipxact:description>
            <ipxact:bitOffset>16</ipxact:bitOffset>
            <ipxact:bitWidth>8</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>ADDRESS_SPACES</ipxact:name>
            <ipxact:description>Number of address spaces</ipxact:description>
            <ipxact:bitOffset>24</ipxact:bitOffset>
            <ipxact:bitWidth>8</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>LDS_BYTES</ipxact:name>
          <ipxact:description>The size of a compute unit's LDS</ipxact:description>
          <ipxact:addressOffset>'h10</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>CLOCK_MHZ</ipxact:name>
          <ipxact:description>The compute units' clock frequency</ipxact:description>
          <ipxact:addressOffset>'h14</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>TIMESTAMP</ipxact:name>
          <ipxact:description>Simulated time in nanoseconds. Reset does not clear it</ipxact:description>
          <ipxact:addressOffset>'h18</ipxact:addressOffset>
          <ipxact:size>64</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>LOW</ipxact:name>
            <ipxact:description>The low dword</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>HIGH</ipxact:name>
            <ipxact:description>The high dword</ipxact:description>
            <ipxact:bitOffset>32</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>COMMAND</ipxact:name>
          <ipxact:description>Each command takes effect before the write completes</ipxact:description>
          <ipxact:addressOffset>'h20</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>write-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>RESET</ipxact:name>
            <ipxact:description>Aborts all work and restores every register's reset value</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>1</ipxact:bitWidth>
            <ipxact:access>write-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>INVALIDATE_CODE</ipxact:name>
            <ipxact:description>Invalidates the instruction cache</ipxact:description>
            <ipxact:bitOffset>1</ipxact:bitOffset>
            <ipxact:bitWidth>1</ipxact:bitWidth>
            <ipxact:access>write-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>POP_EVENT</ipxact:name>
            <ipxact:description>Removes the oldest event from the event FIFO</ipxact:description>
            <ipxact:bitOffset>2</ipxact:bitOffset>
            <ipxact:bitWidth>1</ipxact:bitWidth>
            <ipxact:access>write-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>FEATURES</ipxact:name>
          <ipxact:description>The modes that a code object must be compatible with</ipxact:description>
          <ipxact:addressOffset>'h28</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>SRAM_ECC</ipxact:name>
            <ipxact:description>SRAM ECC is enabled, as in LLVM's sramecc+</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>1</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>INTERRUPT_STATUS</ipxact:name>
          <ipxact:description>The interrupt line is high while a bit is set here and in INTERRUPT_MASK</ipxact:description>
          <ipxact:addressOffset>'h30</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>EVENT</ipxact:name>
            <ipxact:description>An event was posted</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>1</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>QUEUE_STOPPED</ipxact:name>
            <ipxact:description>A queue stopped: see STOPPED_QUEUES</ipxact:description>
            <ipxact:bitOffset>1</ipxact:bitOffset>
            <ipxact:bitWidth>1</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>EVENT_LOST</ipxact:name>
            <ipxact:description>An event was dropped because the event FIFO already held 256</ipxact:description>
            <ipxact:bitOffset>2</ipxact:bitOffset>
            <ipxact:bitWidth>1</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>INTERRUPT_MASK</ipxact:name>
          <ipxact:description>A 1 enables the corresponding bit of INTERRUPT_STATUS</ipxact:description>
          <ipxact:addressOffset>'h34</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>read-write</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>INTERRUPT_CLEAR</ipxact:name>
          <ipxact:description>Writing 1 clears the corresponding bit of INTERRUPT_STATUS</ipxact:description>
          <ipxact:addressOffset>'h38</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>write-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>write-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>STOPPED_QUEUES</ipxact:name>
          <ipxact:description>Bit n is set while queue n is stopped</ipxact:description>
          <ipxact:addressOffset>'h3c</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>EVENT</ipxact:name>
          <ipxact:description>The oldest event</ipxact:description>
          <ipxact:addressOffset>'h40</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>SOURCE</ipxact:name>
            <ipxact:description>The event's source</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>4</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:enumeratedValues>
              <ipxact:enumeratedValue>
                <ipxact:name>NONE</ipxact:name>
                <ipxact:description>no event is pending</ipxact:description>
                <ipxact:value>0</ipxact:value>
              </ipxact:enumeratedValue>
              <ipxact:enumeratedValue>
                <ipxact:name>SIGNAL</ipxact:name>
                <ipxact:description>a signal with a mailbox changed, and the data is its event id</ipxact:description>
                <ipxact:value>1</ipxact:value>
              </ipxact:enumeratedValue>
              <ipxact:enumeratedValue>
                <ipxact:name>DMA_TRAP</ipxact:name>
                <ipxact:description>a DMA queue executed a TRAP packet, and the data is its context</ipxact:description>
                <ipxact:value>2</ipxact:value>
              </ipxact:enumeratedValue>
              <ipxact:enumeratedValue>
                <ipxact:name>WAVE</ipxact:name>
                <ipxact:description>a wave sent MSG_INTERRUPT, and the data is M0</ipxact:description>
                <ipxact:value>3</ipxact:value>
              </ipxact:enumeratedValue>
            </ipxact:enumeratedValues>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>QUEUE</ipxact:name>
            <ipxact:description>The queue that posted the event</ipxact:description>
            <ipxact:bitOffset>8</ipxact:bitOffset>
            <ipxact:bitWidth>8</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>EVENT_DATA</ipxact:name>
          <ipxact:description>The oldest event's data</ipxact:description>
          <ipxact:addressOffset>'h44</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>SPACE_SELECT</ipxact:name>
          <ipxact:description>Selects the address space that the next three registers access</ipxact:description>
          <ipxact:addressOffset>'h50</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>read-write</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>SPACE_PAGE_TABLE</ipxact:name>
          <ipxact:description>The bus address of the root page directory, plus 1. If bit 0 is clear, nothing is mapped</ipxact:description>
          <ipxact:addressOffset>'h58</ipxact:addressOffset>
          <ipxact:size>64</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>read-write</ipxact:access>
          <ipxact:field>
            <ipxact:name>LOW</ipxact:name>
            <ipxact:description>The low dword</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>HIGH</ipxact:name>
            <ipxact:description>The high dword</ipxact:description>
            <ipxact:bitOffset>32</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>SPACE_TRAP_HANDLER</ipxact:name>
          <ipxact:description>The address that s_trap jumps to. If 0, s_trap stops the queue</ipxact:description>
          <ipxact:addressOffset>'h60</ipxact:addressOffset>
          <ipxact:size>64</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>read-write</ipxact:access>
          <ipxact:field>
            <ipxact:name>LOW</ipxact:name>
            <ipxact:description>The low dword</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>HIGH</ipxact:name>
            <ipxact:description>The high dword</ipxact:description>
            <ipxact:bitOffset>32</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>SPACE_TRAP_MEMORY</ipxact:name>
          <ipxact:description>The address passed to the trap handler in TMA</ipxact:description>
          <ipxact:addressOffset>'h68</ipxact:addressOffset>
          <ipxact:size>64</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>read-write</ipxact:access>
          <ipxact:field>
            <ipxact:name>LOW</ipxact:name>
            <ipxact:description>The low dword</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>HIGH</ipxact:name>
            <ipxact:description>The high dword</ipxact:description>
            <ipxact:bitOffset>32</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>TLB_INVALIDATE</ipxact:name>
          <ipxact:description>Bit n invalidates the TLB entries of address space n</ipxact:description>
          <ipxact:addressOffset>'h70</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>write-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>write-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>PAGE_WALKS</ipxact:name>
          <ipxact:description>Counts TLB misses</ipxact:description>
          <ipxact:addressOffset>'h78</ipxact:addressOffset>
          <ipxact:size>64</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>LOW</ipxact:name>
            <ipxact:description>The low dword</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>HIGH</ipxact:name>
            <ipxact:description>The high dword</ipxact:description>
            <ipxact:bitOffset>32</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_SELECT</ipxact:name>
          <ipxact:description>Selects the wave that the next registers access. Its queue must be stopped</ipxact:description>
          <ipxact:addressOffset>'h80</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>read-write</ipxact:access>
          <ipxact:field>
            <ipxact:name>WAVE</ipxact:name>
            <ipxact:description>Wave index, less than the queue's QUEUE_RESIDENT_WAVES</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>16</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>QUEUE</ipxact:name>
            <ipxact:description>Queue index</ipxact:description>
            <ipxact:bitOffset>16</ipxact:bitOffset>
            <ipxact:bitWidth>8</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_NUMBER</ipxact:name>
          <ipxact:description>The wave's index in its work-group</ipxact:description>
          <ipxact:addressOffset>'h84</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_PC</ipxact:name>
          <ipxact:description>The address of the wave's next instruction</ipxact:description>
          <ipxact:addressOffset>'h88</ipxact:addressOffset>
          <ipxact:size>64</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>LOW</ipxact:name>
            <ipxact:description>The low dword</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>HIGH</ipxact:name>
            <ipxact:description>The high dword</ipxact:description>
            <ipxact:bitOffset>32</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_INSTRUCTION</ipxact:name>
          <ipxact:description>The two dwords at WAVE_PC, or 0 if they have not been fetched</ipxact:description>
          <ipxact:addressOffset>'h90</ipxact:addressOffset>
          <ipxact:size>64</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>LOW</ipxact:name>
            <ipxact:description>The low dword</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>HIGH</ipxact:name>
            <ipxact:description>The high dword</ipxact:description>
            <ipxact:bitOffset>32</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_GROUP_X</ipxact:name>
          <ipxact:description>The wave's work-group id in X</ipxact:description>
          <ipxact:addressOffset>'h98</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_GROUP_Y</ipxact:name>
          <ipxact:description>The wave's work-group id in Y</ipxact:description>
          <ipxact:addressOffset>'h9c</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_GROUP_Z</ipxact:name>
          <ipxact:description>The wave's work-group id in Z</ipxact:description>
          <ipxact:addressOffset>'ha0</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_MODE</ipxact:name>
          <ipxact:description>The wave's MODE register</ipxact:description>
          <ipxact:addressOffset>'ha4</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_OPERAND</ipxact:name>
          <ipxact:description>Selects the register that WAVE_VALUE reads</ipxact:description>
          <ipxact:addressOffset>'ha8</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>false</ipxact:volatile>
          <ipxact:access>read-write</ipxact:access>
          <ipxact:field>
            <ipxact:name>NUMBER</ipxact:name>
            <ipxact:description>Operand encoding: SGPRs from 0, VCC 106, M0 124, EXEC 126, SCC 253, VGPRs from 256</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>10</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
          <ipxact:field>
            <ipxact:name>LANE</ipxact:name>
            <ipxact:description>Lane index, for a VGPR</ipxact:description>
            <ipxact:bitOffset>16</ipxact:bitOffset>
            <ipxact:bitWidth>6</ipxact:bitWidth>
            <ipxact:access>read-write</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:register>
          <ipxact:name>WAVE_VALUE</ipxact:name>
          <ipxact:description>The register's value, or 0 if the wave has no such register</ipxact:description>
          <ipxact:addressOffset>'hac</ipxact:addressOffset>
          <ipxact:size>32</ipxact:size>
          <ipxact:volatile>true</ipxact:volatile>
          <ipxact:access>read-only</ipxact:access>
          <ipxact:field>
            <ipxact:name>VALUE</ipxact:name>
            <ipxact:description>The whole register</ipxact:description>
            <ipxact:bitOffset>0</ipxact:bitOffset>
            <ipxact:bitWidth>32</ipxact:bitWidth>
            <ipxact:access>read-only</ipxact:access>
          </ipxact:field>
        </ipxact:register>
        <ipxact:registerFile>
          <ipxact:name>QUEUE</ipxact:name>
          <ipxact:dim>32</ipxact:dim>
          <ipxact:addressOffset>'h1000</ipxact:addressOffset>
          <ipxact:range>'h100</ipxact:range>
          <ipxact:register>
            <ipxact:name>QUEUE_CONTROL</ipxact:name>
            <ipxact:description>Enabling the queue latches the next four registers. Disabling it aborts its work</ipxact:description>
            <ipxact:addressOffset>'h0</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>false</ipxact:volatile>
            <ipxact:access>read-write</ipxact:access>
            <ipxact:field>
              <ipxact:name>TYPE</ipxact:name>
              <ipxact:description>The ring's packet format</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>2</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
              <ipxact:enumeratedValues>
                <ipxact:enumeratedValue>
                  <ipxact:name>DISABLED</ipxact:name>
                  <ipxact:description>the queue is disabled</ipxact:description>
                  <ipxact:value>0</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>AQL</ipxact:name>
                  <ipxact:description>AQL packets, with 64-bit indices that count packets</ipxact:description>
                  <ipxact:value>1</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>DMA</ipxact:name>
                  <ipxact:description>SDMA packets, with 64-bit indices that count bytes</ipxact:description>
                  <ipxact:value>2</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>LEGACY_DMA</ipxact:name>
                  <ipxact:description>pre-gfx9 SDMA packets, with 32-bit indices that wrap at the ring size</ipxact:description>
                  <ipxact:value>3</ipxact:value>
                </ipxact:enumeratedValue>
              </ipxact:enumeratedValues>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>ADDRESS_SPACE</ipxact:name>
              <ipxact:description>The address space that translates all of the queue's addresses</ipxact:description>
              <ipxact:bitOffset>8</ipxact:bitOffset>
              <ipxact:bitWidth>4</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_RING_BYTES</ipxact:name>
            <ipxact:description>The ring's size: a power of two, at least 64</ipxact:description>
            <ipxact:addressOffset>'h4</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>false</ipxact:volatile>
            <ipxact:access>read-write</ipxact:access>
            <ipxact:field>
              <ipxact:name>VALUE</ipxact:name>
              <ipxact:description>The whole register</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_RING</ipxact:name>
            <ipxact:description>The ring's address, aligned to 64 bytes</ipxact:description>
            <ipxact:addressOffset>'h8</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>false</ipxact:volatile>
            <ipxact:access>read-write</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_READ_POINTER</ipxact:name>
            <ipxact:description>The read index's address. For AQL it is read_dispatch_id in an amd_queue_t</ipxact:description>
            <ipxact:addressOffset>'h10</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>false</ipxact:volatile>
            <ipxact:access>read-write</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_WRITE_POINTER</ipxact:name>
            <ipxact:description>The write index's address</ipxact:description>
            <ipxact:addressOffset>'h18</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>false</ipxact:volatile>
            <ipxact:access>read-write</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_DOORBELL</ipxact:name>
            <ipxact:description>Writing any value makes the queue reread its write index</ipxact:description>
            <ipxact:addressOffset>'h20</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>false</ipxact:volatile>
            <ipxact:access>write-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>write-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>write-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_COMMAND</ipxact:name>
            <ipxact:description>Controls an enabled queue</ipxact:description>
            <ipxact:addressOffset>'h28</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>false</ipxact:volatile>
            <ipxact:access>write-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>HALT</ipxact:name>
              <ipxact:description>Stops the queue, and raises an interrupt once it has stopped</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>1</ipxact:bitWidth>
              <ipxact:access>write-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>RESUME</ipxact:name>
              <ipxact:description>Resumes a stopped queue, which retries the failed operation</ipxact:description>
              <ipxact:bitOffset>1</ipxact:bitOffset>
              <ipxact:bitWidth>1</ipxact:bitWidth>
              <ipxact:access>write-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>KILL</ipxact:name>
              <ipxact:description>Discards a stopped queue's packet and its waves without signalling completion, and resumes the queue</ipxact:description>
              <ipxact:bitOffset>2</ipxact:bitOffset>
              <ipxact:bitWidth>1</ipxact:bitWidth>
              <ipxact:access>write-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_STATUS</ipxact:name>
            <ipxact:description>The queue's status</ipxact:description>
            <ipxact:addressOffset>'h2c</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>STATE</ipxact:name>
              <ipxact:description>The queue's state</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>4</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
              <ipxact:enumeratedValues>
                <ipxact:enumeratedValue>
                  <ipxact:name>DISABLED</ipxact:name>
                  <ipxact:description>not enabled</ipxact:description>
                  <ipxact:value>0</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>IDLE</ipxact:name>
                  <ipxact:description>waiting for a doorbell write</ipxact:description>
                  <ipxact:value>1</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>RUNNING</ipxact:name>
                  <ipxact:description>processing packets</ipxact:description>
                  <ipxact:value>2</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>POLLING</ipxact:name>
                  <ipxact:description>polling a value in memory</ipxact:description>
                  <ipxact:value>3</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>STOPPED</ipxact:name>
                  <ipxact:description>waiting for RESUME or KILL</ipxact:description>
                  <ipxact:value>4</ipxact:value>
                </ipxact:enumeratedValue>
              </ipxact:enumeratedValues>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>CAUSE</ipxact:name>
              <ipxact:description>The stop cause</ipxact:description>
              <ipxact:bitOffset>8</ipxact:bitOffset>
              <ipxact:bitWidth>8</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
              <ipxact:enumeratedValues>
                <ipxact:enumeratedValue>
                  <ipxact:name>NONE</ipxact:name>
                  <ipxact:description>the queue is not stopped</ipxact:description>
                  <ipxact:value>0</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>HALTED</ipxact:name>
                  <ipxact:description>the driver halted the queue</ipxact:description>
                  <ipxact:value>1</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>INSTRUCTION_LIMIT</ipxact:name>
                  <ipxact:description>the queue reached its instruction limit</ipxact:description>
                  <ipxact:value>2</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>DEADLOCK</ipxact:name>
                  <ipxact:description>every wave is halted or waits for a halted wave</ipxact:description>
                  <ipxact:value>3</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>WAVE_MEMORY</ipxact:name>
                  <ipxact:description>a wave's memory access failed</ipxact:description>
                  <ipxact:value>4</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>ILLEGAL_INSTRUCTION</ipxact:name>
                  <ipxact:description>a wave executed an illegal instruction</ipxact:description>
                  <ipxact:value>5</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>UNSUPPORTED_INSTRUCTION</ipxact:name>
                  <ipxact:description>a wave executed an instruction that is not modelled</ipxact:description>
                  <ipxact:value>6</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>TRAP</ipxact:name>
                  <ipxact:description>a wave trapped and there is no trap handler</ipxact:description>
                  <ipxact:value>7</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>QUEUE_MEMORY</ipxact:name>
                  <ipxact:description>a memory access by the queue failed</ipxact:description>
                  <ipxact:value>8</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>BAD_RING</ipxact:name>
                  <ipxact:description>the ring's address, size or indices are invalid</ipxact:description>
                  <ipxact:value>9</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>BAD_PACKET</ipxact:name>
                  <ipxact:description>a packet is malformed</ipxact:description>
                  <ipxact:value>10</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>UNSUPPORTED_PACKET</ipxact:name>
                  <ipxact:description>the packet type is not modelled</ipxact:description>
                  <ipxact:value>11</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>BAD_GRID</ipxact:name>
                  <ipxact:description>the grid is empty or its dimension count is not 1, 2 or 3</ipxact:description>
                  <ipxact:value>12</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>WORKGROUP_TOO_LARGE</ipxact:name>
                  <ipxact:description>the work-group is too large</ipxact:description>
                  <ipxact:value>13</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>LDS_TOO_LARGE</ipxact:name>
                  <ipxact:description>the work-group needs more LDS than a compute unit has</ipxact:description>
                  <ipxact:value>14</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>TOO_MANY_REGISTERS</ipxact:name>
                  <ipxact:description>the work-group needs more registers than a compute unit has</ipxact:description>
                  <ipxact:value>15</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>SCRATCH_TOO_SMALL</ipxact:name>
                  <ipxact:description>the kernel needs more scratch memory than the queue can provide</ipxact:description>
                  <ipxact:value>16</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>BAD_DESCRIPTOR</ipxact:name>
                  <ipxact:description>the kernel descriptor is invalid</ipxact:description>
                  <ipxact:value>17</ipxact:value>
                </ipxact:enumeratedValue>
              </ipxact:enumeratedValues>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_READ_INDEX</ipxact:name>
            <ipxact:description>The index of the current packet</ipxact:description>
            <ipxact:addressOffset>'h30</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_INSTRUCTION_LIMIT</ipxact:name>
            <ipxact:description>A kernel stops when QUEUE_INSTRUCTIONS reaches this value. 0 disables the limit</ipxact:description>
            <ipxact:addressOffset>'h38</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>false</ipxact:volatile>
            <ipxact:access>read-write</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-write</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_RESIDENT_WAVES</ipxact:name>
            <ipxact:description>The number of resident waves of a stopped queue</ipxact:description>
            <ipxact:addressOffset>'h40</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>VALUE</ipxact:name>
              <ipxact:description>The whole register</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_FAULT</ipxact:name>
            <ipxact:description>The memory access that stopped the queue</ipxact:description>
            <ipxact:addressOffset>'h44</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>ERROR</ipxact:name>
              <ipxact:description>The error code</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>4</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
              <ipxact:enumeratedValues>
                <ipxact:enumeratedValue>
                  <ipxact:name>NONE</ipxact:name>
                  <ipxact:description>no error</ipxact:description>
                  <ipxact:value>0</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>UNMAPPED</ipxact:name>
                  <ipxact:description>no valid page-table entry</ipxact:description>
                  <ipxact:value>1</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>FORBIDDEN</ipxact:name>
                  <ipxact:description>the page's permissions forbid the access</ipxact:description>
                  <ipxact:value>2</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>MISALIGNED</ipxact:name>
                  <ipxact:description>an atomic is not aligned to its size</ipxact:description>
                  <ipxact:value>3</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>BUS</ipxact:name>
                  <ipxact:description>the platform's memory returned an error</ipxact:description>
                  <ipxact:value>4</ipxact:value>
                </ipxact:enumeratedValue>
              </ipxact:enumeratedValues>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>ACCESS</ipxact:name>
              <ipxact:description>The access kind</ipxact:description>
              <ipxact:bitOffset>4</ipxact:bitOffset>
              <ipxact:bitWidth>2</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
              <ipxact:enumeratedValues>
                <ipxact:enumeratedValue>
                  <ipxact:name>READ</ipxact:name>
                  <ipxact:description>a read</ipxact:description>
                  <ipxact:value>0</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>WRITE</ipxact:name>
                  <ipxact:description>a write</ipxact:description>
                  <ipxact:value>1</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>ATOMIC</ipxact:name>
                  <ipxact:description>an atomic</ipxact:description>
                  <ipxact:value>2</ipxact:value>
                </ipxact:enumeratedValue>
                <ipxact:enumeratedValue>
                  <ipxact:name>FETCH</ipxact:name>
                  <ipxact:description>an instruction fetch</ipxact:description>
                  <ipxact:value>3</ipxact:value>
                </ipxact:enumeratedValue>
              </ipxact:enumeratedValues>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>LANE</ipxact:name>
              <ipxact:description>The lowest lane that failed</ipxact:description>
              <ipxact:bitOffset>8</ipxact:bitOffset>
              <ipxact:bitWidth>6</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>WAVE</ipxact:name>
              <ipxact:description>The wave's index in its work-group</ipxact:description>
              <ipxact:bitOffset>16</ipxact:bitOffset>
              <ipxact:bitWidth>4</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_FAULT_ADDRESS</ipxact:name>
            <ipxact:description>The faulting address</ipxact:description>
            <ipxact:addressOffset>'h48</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_FAULT_PC</ipxact:name>
            <ipxact:description>The PC of the wave that stopped the queue, or of the next wave to run</ipxact:description>
            <ipxact:addressOffset>'h50</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_FAULT_INSTRUCTION</ipxact:name>
            <ipxact:description>The two dwords at QUEUE_FAULT_PC</ipxact:description>
            <ipxact:addressOffset>'h58</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_FAULT_GROUP_X</ipxact:name>
            <ipxact:description>That wave's work-group id in X</ipxact:description>
            <ipxact:addressOffset>'h60</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>VALUE</ipxact:name>
              <ipxact:description>The whole register</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_FAULT_GROUP_Y</ipxact:name>
            <ipxact:description>That wave's work-group id in Y</ipxact:description>
            <ipxact:addressOffset>'h64</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>VALUE</ipxact:name>
              <ipxact:description>The whole register</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_FAULT_GROUP_Z</ipxact:name>
            <ipxact:description>That wave's work-group id in Z</ipxact:description>
            <ipxact:addressOffset>'h68</ipxact:addressOffset>
            <ipxact:size>32</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>VALUE</ipxact:name>
              <ipxact:description>The whole register</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_PACKETS</ipxact:name>
            <ipxact:description>Counts completed packets. All counters start when the queue is enabled</ipxact:description>
            <ipxact:addressOffset>'h80</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_WORKGROUPS</ipxact:name>
            <ipxact:description>Counts finished work-groups</ipxact:description>
            <ipxact:addressOffset>'h88</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_WAVES</ipxact:name>
            <ipxact:description>Counts waves</ipxact:description>
            <ipxact:addressOffset>'h90</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_INSTRUCTIONS</ipxact:name>
            <ipxact:description>Counts the instructions that waves executed</ipxact:description>
            <ipxact:addressOffset>'h98</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_LANE_TRANSACTIONS</ipxact:name>
            <ipxact:description>Counts the memory requests that the SIMDs issued</ipxact:description>
            <ipxact:addressOffset>'ha0</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_CYCLES</ipxact:name>
            <ipxact:description>Counts the clock cycles of kernel execution</ipxact:description>
            <ipxact:addressOffset>'ha8</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
          <ipxact:register>
            <ipxact:name>QUEUE_DMA_BYTES</ipxact:name>
            <ipxact:description>Counts the bytes that were copied or filled</ipxact:description>
            <ipxact:addressOffset>'hb0</ipxact:addressOffset>
            <ipxact:size>64</ipxact:size>
            <ipxact:volatile>true</ipxact:volatile>
            <ipxact:access>read-only</ipxact:access>
            <ipxact:field>
              <ipxact:name>LOW</ipxact:name>
              <ipxact:description>The low dword</ipxact:description>
              <ipxact:bitOffset>0</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
            <ipxact:field>
              <ipxact:name>HIGH</ipxact:name>
              <ipxact:description>The high dword</ipxact:description>
              <ipxact:bitOffset>32</ipxact:bitOffset>
              <ipxact:bitWidth>32</ipxact:bitWidth>
              <ipxact:access>read-only</ipxact:access>
            </ipxact:field>
          </ipxact:register>
        </ipxact:registerFile>
      </ipxact:addressBlock>
      <ipxact:addressUnitBits>8</ipxact:addressUnitBits>
    </ipxact:memoryMap>
  </ipxact:memoryMaps>
  <ipxact:model>
    <ipxact:ports>
      <ipxact:port>
        <ipxact:name>registers</ipxact:name>
        <ipxact:transactional>
          <ipxact:initiative>provides</ipxact:initiative>
          <ipxact:kind>tlm_socket</ipxact:kind>
          <ipxact:busWidth>32</ipxact:busWidth>
          <ipxact:protocol>
            <ipxact:protocolType>tlm</ipxact:protocolType>
            <ipxact:payload>
              <ipxact:type>generic</ipxact:type>
            </ipxact:payload>
          </ipxact:protocol>
        </ipxact:transactional>
      </ipxact:port>
      <ipxact:port>
        <ipxact:name>memory</ipxact:name>
        <ipxact:transactional>
          <ipxact:initiative>requires</ipxact:initiative>
          <ipxact:kind>tlm_socket</ipxact:kind>
          <ipxact:busWidth>32</ipxact:busWidth>
          <ipxact:protocol>
            <ipxact:protocolType>tlm</ipxact:protocolType>
            <ipxact:payload>
              <ipxact:type>generic</ipxact:type>
            </ipxact:payload>
          </ipxact:protocol>
        </ipxact:transactional>
      </ipxact:port>
      <ipxact:port>
        <ipxact:name>interrupt</ipxact:name>
        <ipxact:wire>
          <ipxact:direction>out</ipxact:direction>
        </ipxact:wire>
      </ipxact:port>
      <ipxact:port>
        <ipxact:name>reset</ipxact:name>
        <ipxact:wire>
          <ipxact:direction>in</ipxact:direction>
        </ipxact:wire>
      </ipxact:port>
    </ipxact:ports>
  </ipxact:model>
</ipxact:component>
