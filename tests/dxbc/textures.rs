//! Sampling, loads, queries and typed views.
