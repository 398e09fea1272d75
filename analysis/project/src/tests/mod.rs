mod builds;
#[cfg(unix)]
mod cpp;
mod disk;
mod fragments;
mod roots;
mod tree;
