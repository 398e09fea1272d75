mod builds;
#[cfg(unix)]
mod disk;
mod fragments;
mod roots;
mod tree;
