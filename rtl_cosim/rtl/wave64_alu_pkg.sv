// The ALU's input types. docs/rtl-ports.md defines each operation.
package wave64_alu_pkg;

  typedef enum logic [4:0] {
    OP_SWAP,
    OP_CMPSWAP,
    OP_ADD,
    OP_SUB,
    OP_RSUB,
    OP_SMIN,
    OP_UMIN,
    OP_SMAX,
    OP_UMAX,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_NAND,
    OP_INC,
    OP_DEC,
    OP_MSKOR,
    OP_WRAP,
    OP_CONDXCHG,
    OP_FADD,
    OP_FSUB,
    OP_FMIN,
    OP_FMAX,
    OP_FCMPSWAP,
    OP_PK_ADD_F16,
    OP_PK_ADD_BF16
  } op_e;

  // One lane's operation on one 64-bit word of memory.
  typedef struct packed {
    logic [4:0]  op;
    logic [1:0]  denormals;  // bit 0 keeps denormal inputs, bit 1 denormal results
    logic        wide;       // a 64-bit operation
    logic        upper;      // selects the dword of a 32-bit operation
    logic [63:0] second;
    logic [63:0] data;
  } lane_op_t;

endpackage
