// The integer atomics specified for one width, and the property that the shared ALU is equivalent.
module integer_specification #(
    parameter int BITS = 32
) (
    input  logic [     4:0] op,
    input  logic [BITS-1:0] m,
    input  logic [BITS-1:0] data,
    input  logic [BITS-1:0] second,
    output logic [BITS-1:0] result
);
  always_comb begin
    result = m;
    case (op)
      0:  result = data;
      1:  if (m == second) result = data;
      2:  result = m + data;
      3:  result = m - data;
      4:  result = data - m;
      5:  if ($signed(data) < $signed(m)) result = data;
      6:  if (data < m) result = data;
      7:  if ($signed(data) > $signed(m)) result = data;
      8:  if (data > m) result = data;
      9:  result = m & data;
      10: result = m | data;
      11: result = m ^ data;
      12: result = ~(m & data);
      13: result = m >= data ? 0 : m + 1;
      14: result = m == 0 || m > data ? data : m - 1;
      15: result = (m & ~data) | second;
      16: result = m >= data ? m - data : m + second;
      17: for (int at = 0; at < BITS; at += 32) if (data[at+31]) result[at+:32] = {1'b0, data[at+:31]};
    endcase
  end
endmodule

module integer_claim (
    input logic [ 4:0] op,
    input logic [ 1:0] denormals,
    input logic        wide,
    input logic        upper,
    input logic [63:0] word,
    input logic [63:0] data,
    input logic [63:0] second
);
  logic [63:0] old, updated, whole;
  logic [31:0] low, high;
  wave64_atomic_alu alu (.work({op, denormals, wide, upper, second, data}), .word, .old, .updated);
  integer_specification #(64) of_whole (.op, .m(word), .data, .second, .result(whole));
  integer_specification #(32) of_low (.op, .m(word[31:0]), .data(data[31:0]), .second(second[31:0]), .result(low));
  integer_specification #(32) of_high (.op, .m(word[63:32]), .data(data[31:0]), .second(second[31:0]), .result(high));

  always_comb begin
    if (op <= 17) begin
      if (wide) assert (old == word && updated == whole);
      else if (upper) assert (old == word[63:32] && updated == {high, word[31:0]});
      else assert (old == word[31:0] && updated == {word[63:32], low});
    end
  end
endmodule
