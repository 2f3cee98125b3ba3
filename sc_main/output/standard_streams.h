// Standard streams that may be closed, full, or a pipe without a reader. None of these loses an output file.
#pragma once

namespace wave64 {

/// Opens /dev/null on each closed standard descriptor, so that no file reuses its number. From then on, a failed write
/// to standard output neither throws nor raises a fatal signal.
void set_up_standard_streams();

/// For a command that writes no output file: SIGPIPE ends the process as soon as the reader closes the pipe.
void exit_on_broken_pipe();

/// Throws an input_error if a write to standard output has failed for a reason other than a closed pipe.
void flush_standard_output();

}  // namespace wave64
