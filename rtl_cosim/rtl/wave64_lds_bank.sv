// The pipeline of one LDS bank: issue, read, execute, write. All stages shift together, on `advance`.
module wave64_lds_bank #(
    parameter int LANES = 4
) (
    input logic clk,
    input logic rst_n,
    input logic advance,

    input logic                                 valid,
    input logic                     [     31:0] row,
    input wave64_alu_pkg::lane_op_t             work,
    input logic                     [LANES-1:0] return_to,

    output logic [LANES-1:0] returned_to,
    output logic [     63:0] returned,

    output logic        rd_valid,
    input  logic [63:0] rdata,
    output logic        wr_valid,
    output logic [31:0] wr_row,
    output logic [ 1:0] wr_strobe,
    output logic [63:0] wr_data
);
  // The SRAM's data lacks the results of the three preceding lanes: those in the execute and write stages, and the
  // one that was being written during the read.
  logic read_valid, execute_valid, write_valid, written_valid;
  logic [31:0] read_row, execute_row, written_row;
  logic [63:0] execute_word, written_word;
  logic [LANES-1:0] read_return_to, execute_return_to;
  wave64_alu_pkg::lane_op_t read_work, execute_work;

  logic [63:0] old, updated;
  wave64_atomic_alu alu (
      .work(execute_work),
      .word(execute_word),
      .old,
      .updated
  );

  assign rd_valid = advance && valid;
  assign wr_valid = advance && write_valid;

  always_ff @(posedge clk) begin
    if (!rst_n) begin
      {read_valid, execute_valid, write_valid, written_valid} <= 0;
      {read_return_to, execute_return_to, returned_to} <= 0;
    end else if (advance) begin
      {read_valid, execute_valid, write_valid, written_valid} <= {valid, read_valid, execute_valid, write_valid};
      {read_return_to, execute_return_to, returned_to} <= {return_to, read_return_to, execute_return_to};
    end

    if (advance) begin
      read_row <= row;
      read_work <= work;

      execute_row <= read_row;
      execute_work <= read_work;
      if (execute_valid && execute_row == read_row) execute_word <= updated;
      else if (write_valid && wr_row == read_row) execute_word <= wr_data;
      else if (written_valid && written_row == read_row) execute_word <= written_word;
      else execute_word <= rdata;

      wr_row <= execute_row;
      wr_strobe <= execute_work.wide ? 2'b11 : {execute_work.upper, !execute_work.upper};
      wr_data <= updated;
      returned <= old;

      written_row <= wr_row;
      written_word <= wr_data;
    end
  end
endmodule
