#[cfg(unix)]
mod disk;
mod roots;
