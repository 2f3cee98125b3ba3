// An IEEE 754 sum, rounded to nearest even. A NaN operand is quieted and propagated; `a` has priority.
module wave64_float_adder #(
    parameter int EXPONENT = 8,
    parameter int FRACTION = 23
) (
    input  logic [EXPONENT+FRACTION:0] a,
    input  logic [EXPONENT+FRACTION:0] b,
    input  logic                       subtract,
    input  logic [                1:0] denormals,
    output logic [EXPONENT+FRACTION:0] sum
);
  localparam int SIGN = EXPONENT + FRACTION;
  // A carry, the leading bit, the fraction, and guard, round and sticky bits.
  localparam int DIGITS = FRACTION + 5;
  localparam logic [SIGN-1:0] INFINITY = {{EXPONENT{1'b1}}, {FRACTION{1'b0}}};
  localparam logic [SIGN:0] QUIET = 1 << (FRACTION - 1);

  logic [SIGN-1:0] a_size, b_size, larger, smaller;
  logic b_sign, opposed, sign;
  assign a_size  = denormals[0] || a[SIGN-1:FRACTION] != 0 ? a[SIGN-1:0] : 0;
  assign b_size  = denormals[0] || b[SIGN-1:FRACTION] != 0 ? b[SIGN-1:0] : 0;
  assign b_sign  = b[SIGN] ^ subtract;
  assign opposed = a[SIGN] ^ b_sign;
  assign larger  = a_size < b_size ? b_size : a_size;
  assign smaller = a_size < b_size ? a_size : b_size;
  assign sign    = a_size < b_size ? b_sign : a[SIGN];

  // A denormal has the exponent 1 and no leading bit.
  logic larger_normal, smaller_normal;
  logic [EXPONENT-1:0] larger_exponent, distance;
  assign larger_normal = larger[SIGN-1:FRACTION] != 0;
  assign smaller_normal = smaller[SIGN-1:FRACTION] != 0;
  assign larger_exponent = larger_normal ? larger[SIGN-1:FRACTION] : 1;
  assign distance = larger_exponent - (smaller_normal ? smaller[SIGN-1:FRACTION] : 1);

  logic [DIGITS-1:0] augend, addend, aligned, total;
  logic sticky;
  assign augend  = {1'b0, larger_normal, larger[FRACTION-1:0], 3'b0};
  assign addend  = {1'b0, smaller_normal, smaller[FRACTION-1:0], 3'b0};
  assign sticky  = (addend & ~({DIGITS{1'b1}} << distance)) != 0;
  assign aligned = (addend >> distance) | DIGITS'(sticky);
  assign total   = opposed ? augend - aligned : augend + aligned;

  // Normalises the sum, as far as the exponent allows. The exponent is one too small, since packing
  // adds the leading bit to it.
  logic [  DIGITS-1:0] digits;
  logic [EXPONENT-1:0] exponent;
  always_comb begin
    digits   = total;
    exponent = larger_exponent;
    for (int step = $clog2(DIGITS) - 1; step >= 0; step--) begin
      if (digits >> (DIGITS - (1 << step)) == 0 && exponent >> step != 0) begin
        digits   = digits << (1 << step);
        exponent = exponent - EXPONENT'(1 << step);
      end
    end
  end

  logic round_up;
  logic [SIGN-1:0] rounded;
  assign round_up = digits[3] && (digits[4] || digits[2:0] != 0);
  assign rounded  = {exponent, {FRACTION{1'b0}}} + SIGN'(digits[DIGITS-1:4]) + SIGN'(round_up);

  always_comb begin
    if (a_size > INFINITY) sum = a | QUIET;
    else if (b_size > INFINITY) sum = b | QUIET;
    else if (smaller == INFINITY && opposed) sum = {1'b1, INFINITY} | QUIET;
    else if (larger == INFINITY || &rounded[SIGN-1:FRACTION]) sum = {sign, INFINITY};
    else if (total == 0) sum = {sign && !opposed, {SIGN{1'b0}}};
    else if (!digits[DIGITS-1] && !denormals[1]) sum = {sign, {SIGN{1'b0}}};
    else sum = {sign, rounded};
  end
endmodule
