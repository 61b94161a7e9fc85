//! Geometry, hull and domain shaders.
