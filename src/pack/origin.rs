//! Where a pack came from, which decides its codes and how strictly it is checked.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PackOrigin {
    BuiltIn,
    File,
    Installed,
    /// The pack is generated from a world file.
    World,
}
