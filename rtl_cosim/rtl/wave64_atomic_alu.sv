// Applies one lane's atomic to a 64-bit word of memory. Combinational, and shared by the LDS and L2 units.
module wave64_atomic_alu (
    input  wave64_alu_pkg::lane_op_t        work,
    input  logic                     [63:0] word,
    output logic                     [63:0] old,     // the return value, zero-extended
    output logic                     [63:0] updated  // the updated word
);
  assign old = work.wide ? word : {32'd0, work.upper ? word[63:32] : word[31:0]};

  logic [63:0] integer_result;
  wave64_integer_alu integers (
      .op(work.op),
      .wide(work.wide),
      .m(old),
      .data(work.data),
      .second(work.second),
      .result(integer_result)
  );

  logic [63:0] f64_result;
  wave64_float_alu #(
      .EXPONENT(11),
      .FRACTION(52)
  ) f64 (
      .op(work.op),
      .denormals(work.denormals),
      .m(old),
      .data(work.data),
      .second(work.second),
      .result(f64_result)
  );

  logic [31:0] f32_result;
  wave64_float_alu #(
      .EXPONENT(8),
      .FRACTION(23)
  ) f32 (
      .op(work.op),
      .denormals(work.denormals),
      .m(old[31:0]),
      .data(work.data[31:0]),
      .second(work.second[31:0]),
      .result(f32_result)
  );

  // Packed sums always keep denormals.
  logic [31:0] data, f16_sums, bf16_sums;
  assign data = work.data[31:0];
  for (genvar half = 0; half < 2; half++) begin : packed_half
    wave64_float_adder #(
        .EXPONENT(5),
        .FRACTION(10)
    ) f16 (
        .a(old[16*half+:16]),
        .b(data[16*half+:16]),
        .subtract(1'b0),
        .denormals(2'b11),
        .sum(f16_sums[16*half+:16])
    );
    wave64_float_adder #(
        .EXPONENT(8),
        .FRACTION(7)
    ) bf16 (
        .a(old[16*half+:16]),
        .b(data[16*half+:16]),
        .subtract(1'b0),
        .denormals(2'b11),
        .sum(bf16_sums[16*half+:16])
    );
  end

  logic [31:0] narrow_result;
  always_comb begin
    if (work.op < wave64_alu_pkg::OP_FADD) narrow_result = integer_result[31:0];
    else if (work.op == wave64_alu_pkg::OP_PK_ADD_F16) narrow_result = f16_sums;
    else if (work.op == wave64_alu_pkg::OP_PK_ADD_BF16) narrow_result = bf16_sums;
    else narrow_result = f32_result;

    if (work.wide) updated = work.op < wave64_alu_pkg::OP_FADD ? integer_result : f64_result;
    else if (work.upper) updated = {narrow_result, word[31:0]};
    else updated = {word[63:32], narrow_result};
  end
endmodule
