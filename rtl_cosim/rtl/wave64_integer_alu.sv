// The integer atomics, on one adder and one comparator. Only the low dword of a 32-bit result is valid.
module wave64_integer_alu (
    input  logic [ 4:0] op,
    input  logic        wide,
    input  logic [63:0] m,
    input  logic [63:0] data,
    input  logic [63:0] second,
    output logic [63:0] result
);
  // Sign extension keeps both the signed and the unsigned order of narrow operands.
  logic [63:0] a, b, c;
  assign a = wide ? m : {{32{m[31]}}, m[31:0]};
  assign b = wide ? data : {{32{data[31]}}, data[31:0]};
  assign c = wide ? second : {{32{second[31]}}, second[31:0]};

  logic below, less;
  assign below = a < b;
  assign less  = a[63] == b[63] ? below : a[63];

  logic [63:0] left, right, sum;
  logic carry;
  always_comb begin
    left  = a;
    right = b;
    carry = 1'b0;
    case (op)
      wave64_alu_pkg::OP_SUB:  {right, carry} = {~b, 1'b1};
      wave64_alu_pkg::OP_RSUB: {left, carry} = {~a, 1'b1};
      wave64_alu_pkg::OP_INC:  right = 64'd1;
      wave64_alu_pkg::OP_DEC:  right = ~64'd0;
      wave64_alu_pkg::OP_WRAP: {right, carry} = below ? {c, 1'b0} : {~b, 1'b1};
      default:                 ;
    endcase
  end
  assign sum = left + right + {63'd0, carry};

  logic [63:0] marked;
  assign marked[31:0]  = b[31] ? {1'b0, b[30:0]} : a[31:0];
  assign marked[63:32] = b[63] ? {1'b0, b[62:32]} : a[63:32];

  always_comb begin
    case (op)
      wave64_alu_pkg::OP_SWAP:     result = b;
      wave64_alu_pkg::OP_CMPSWAP:  result = a == c ? b : a;
      wave64_alu_pkg::OP_SMIN:     result = less ? a : b;
      wave64_alu_pkg::OP_UMIN:     result = below ? a : b;
      wave64_alu_pkg::OP_SMAX:     result = less ? b : a;
      wave64_alu_pkg::OP_UMAX:     result = below ? b : a;
      wave64_alu_pkg::OP_AND:      result = a & b;
      wave64_alu_pkg::OP_OR:       result = a | b;
      wave64_alu_pkg::OP_XOR:      result = a ^ b;
      wave64_alu_pkg::OP_NAND:     result = ~(a & b);
      wave64_alu_pkg::OP_INC:      result = below ? sum : 64'd0;
      wave64_alu_pkg::OP_DEC:      result = a != 64'd0 && (below || a == b) ? sum : b;
      wave64_alu_pkg::OP_MSKOR:    result = (a & ~b) | c;
      wave64_alu_pkg::OP_CONDXCHG: result = marked;
      default:                     result = sum;
    endcase
  end
endmodule
