<?xml version="1.0" encoding="UTF-8"?>
<ipxact:busDefinition xmlns:ipxact="http://www.accellera.org/XMLSchema/IPXACT/1685-2014">
  <ipxact:vendor>wave64</ipxact:vendor>
  <ipxact:library>interfaces</ipxact:library>
  <ipxact:name>tlm2</ipxact:name>
  <ipxact:version>1.0</ipxact:version>
  <ipxact:directConnection>true</ipxact:directConnection>
  <ipxact:isAddressable>true</ipxact:isAddressable>
  <ipxact:description>The TLM-2.0 base protocol</ipxact:description>
</ipxact:busDefinition>
