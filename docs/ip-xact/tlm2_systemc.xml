<?xml version="1.0" encoding="UTF-8"?>
<ipxact:abstractionDefinition xmlns:ipxact="http://www.accellera.org/XMLSchema/IPXACT/1685-2014">
  <ipxact:vendor>wave64</ipxact:vendor>
  <ipxact:library>interfaces</ipxact:library>
  <ipxact:name>tlm2_systemc</ipxact:name>
  <ipxact:version>1.0</ipxact:version>
  <ipxact:busType vendor="wave64" library="interfaces" name="tlm2" version="1.0"/>
  <ipxact:ports>
    <ipxact:port>
      <ipxact:logicalName>SOCKET</ipxact:logicalName>
      <ipxact:transactional>
        <ipxact:onMaster>
          <ipxact:initiative>requires</ipxact:initiative>
        </ipxact:onMaster>
        <ipxact:onSlave>
          <ipxact:initiative>provides</ipxact:initiative>
        </ipxact:onSlave>
      </ipxact:transactional>
    </ipxact:port>
  </ipxact:ports>
</ipxact:abstractionDefinition>
