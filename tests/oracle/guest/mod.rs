//! A guest's registers, memory, attributes and textures.
