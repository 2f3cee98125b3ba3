// The floating-point atomics of one format.
module wave64_float_alu #(
    parameter int EXPONENT = 8,
    parameter int FRACTION = 23
) (
    input  logic [                4:0] op,
    input  logic [                1:0] denormals,
    input  logic [EXPONENT+FRACTION:0] m,
    input  logic [EXPONENT+FRACTION:0] data,
    input  logic [EXPONENT+FRACTION:0] second,
    output logic [EXPONENT+FRACTION:0] result
);
  localparam int SIGN = EXPONENT + FRACTION;
  localparam logic [SIGN-1:0] INFINITY = {{EXPONENT{1'b1}}, {FRACTION{1'b0}}};
  localparam logic [SIGN:0] QUIET = 1 << (FRACTION - 1);

  function automatic logic [SIGN:0] as_input(input logic [SIGN:0] x, input logic keep_denormal);
    as_input = keep_denormal || x[SIGN-1:FRACTION] != 0 ? x : {x[SIGN], {SIGN{1'b0}}};
  endfunction

  // An unsigned number that sorts as `x` does, with -0 below +0.
  function automatic logic [SIGN:0] rank(input logic [SIGN:0] x);
    rank = x[SIGN] ? ~x : {1'b1, x[SIGN-1:0]};
  endfunction

  logic [SIGN:0] sum;
  wave64_float_adder #(
      .EXPONENT(EXPONENT),
      .FRACTION(FRACTION)
  ) adder (
      .a(m),
      .b(data),
      .subtract(op == wave64_alu_pkg::OP_FSUB),
      .denormals,
      .sum
  );

  logic [SIGN:0] a, b, c;
  assign a = as_input(m, denormals[0]);
  assign b = as_input(data, denormals[0]);
  assign c = as_input(second, denormals[0]);

  logic m_is_nan, data_is_nan, equal, data_wins;
  assign m_is_nan = m[SIGN-1:0] > INFINITY;
  assign data_is_nan = data[SIGN-1:0] > INFINITY;
  assign equal = !m_is_nan && (a == c || (a[SIGN-1:0] | c[SIGN-1:0]) == 0);
  assign data_wins = op == wave64_alu_pkg::OP_FMAX ? rank(a) < rank(b) : rank(b) < rank(a);

  // A signalling NaN propagates, and a quiet NaN yields the other operand.
  logic [SIGN:0] extreme;
  always_comb begin
    if (m_is_nan && !m[FRACTION-1]) extreme = m | QUIET;
    else if (data_is_nan && !data[FRACTION-1]) extreme = data | QUIET;
    else if (!data_is_nan && (m_is_nan || data_wins)) extreme = data;
    else extreme = m;
  end

  always_comb begin
    case (op)
      wave64_alu_pkg::OP_FMIN, wave64_alu_pkg::OP_FMAX: result = extreme;
      wave64_alu_pkg::OP_FCMPSWAP:                      result = equal ? b : a;
      default:                                          result = sum;
    endcase
  end
endmodule
