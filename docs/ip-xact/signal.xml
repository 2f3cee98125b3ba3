<?xml version="1.0" encoding="UTF-8"?>
<ipxact:busDefinition xmlns:ipxact="http://www.accellera.org/XMLSchema/IPXACT/1685-2014">
  <ipxact:vendor>wave64</ipxact:vendor>
  <ipxact:library>interfaces</ipxact:library>
  <ipxact:name>signal</ipxact:name>
  <ipxact:version>1.0</ipxact:version>
  <ipxact:directConnection>true</ipxact:directConnection>
  <ipxact:isAddressable>false</ipxact:isAddressable>
  <ipxact:description>One active-high signal</ipxact:description>
</ipxact:busDefinition>
