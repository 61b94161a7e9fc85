//! Constant buffers, raw and structured memory, counters and atomics.
