<?xml version="1.0" encoding="UTF-8"?>
<ipxact:abstractionDefinition xmlns:ipxact="http://www.accellera.org/XMLSchema/IPXACT/1685-2014">
  <ipxact:vendor>wave64</ipxact:vendor>
  <ipxact:library>interfaces</ipxact:library>
  <ipxact:name>signal_systemc</ipxact:name>
  <ipxact:version>1.0</ipxact:version>
  <ipxact:busType vendor="wave64" library="interfaces" name="signal" version="1.0"/>
  <ipxact:ports>
    <ipxact:port>
      <ipxact:logicalName>LEVEL</ipxact:logicalName>
      <ipxact:wire>
        <ipxact:onMaster>
          <ipxact:direction>out</ipxact:direction>
        </ipxact:onMaster>
        <ipxact:onSlave>
          <ipxact:direction>in</ipxact:direction>
        </ipxact:onSlave>
      </ipxact:wire>
    </ipxact:port>
  </ipxact:ports>
</ipxact:abstractionDefinition>
